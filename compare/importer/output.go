package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// An output is a written file, as a load statement names it.
type output struct {
	File
	dialect.Dialect
	// path and columns are printable. The table's name needs no quoting.
	path, table string
	columns     []string
}

func newOutput(f File, path string) output {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	table := strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToLower(r)
		}
		return '_'
	}, stem)
	return output{
		File: f, Dialect: f.Table.Dialect, path: record.Printable(path),
		table: cmp.Or(strings.Trim(table, "_"), "data"), columns: columnNames(f.Names, max(1, f.Table.Columns)),
	}
}

// portable is false for a name that some database refuses, or that holds what
// its shell acts on even between quotes.
func portable(name string) bool {
	const longest = 63
	return len(name) <= longest && record.Printable(name) == name && !strings.ContainsAny(name, `\$;`) &&
		!strings.ContainsFunc(name, func(r rune) bool { return utf8.RuneLen(r) == utf8.UTFMax })
}

// columnNames numbers the columns whose names are missing, repeated or not portable.
func columnNames(names []string, count int) []string {
	columns, taken := make([]string, count), map[string]bool{"": true}
	for i := range columns {
		var name string
		if i < len(names) && portable(names[i]) {
			name = strings.TrimSpace(names[i])
		}
		for number := i + 1; taken[strings.ToLower(name)]; number += count {
			name = fmt.Sprint("Field", number)
		}
		columns[i], taken[strings.ToLower(name)] = name, true
	}
	return columns
}

func (o output) columnList(quote, kind string) string {
	list := make([]string, len(o.columns))
	for i, name := range o.columns {
		list[i] = enclose(name, quote) + " " + kind
	}
	return strings.Join(list, ", ")
}

func (o output) createTable(quote, kind string) string {
	return fmt.Sprintf("CREATE TABLE %s (%s)", enclose(o.table, quote), o.columnList(quote, kind))
}

// enclose quotes text as SQL does.
func enclose(text, quote string) string {
	return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
}

// escapeBytes doubles backslashes, and writes control characters and those in also by their codes.
func escapeBytes(text, format, also string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		switch {
		case c == '\\':
			escaped.WriteString(`\\`)
		case c < ' ' || c == 0x7F || strings.IndexByte(also, c) >= 0:
			fmt.Fprintf(&escaped, format, c)
		default:
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
