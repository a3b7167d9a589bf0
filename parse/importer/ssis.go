package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A manager is an SSIS flat-file connection manager.
type manager struct {
	// old managers, before SSIS 2012, have no escape for the qualifier.
	old bool
	// skipsLineEnds says that a line end is noticed only in the last column.
	skipsLineEnds bool
	quote         string
	encoding      scan.Encoding

	headerRows, dataRows int
	headerNewline        string
	namesRow             bool

	// delimiter is the first column's, and newline the last one's. Fixed-width rows have neither.
	delimiter, newline string
	columns            []columnRules
	names              []string
	// endsInEmptyColumn says that the last column may be only the end of a ragged-right row.
	endsInEmptyColumn bool
	// localeID is 0 if the package names none.
	localeID int
}

// managerFor returns the manager that a user would set up for f.
func managerFor(f File, old bool) *manager {
	d := f.Table.Dialect
	m := &manager{
		old: old, skipsLineEnds: old, quote: d.Quote, encoding: f.Encoding,
		headerRows: f.Skip, namesRow: f.Header, delimiter: d.Delimiter, newline: f.lineEnd(),
	}
	widest := column.Column{Length: widestString(f.Encoding)}
	for _, width := range d.Widths {
		m.columns = append(m.columns, columnRules{Column: widest, width: column.Length{Size: width, Unit: unitOf(f.Encoding)}, padded: true})
	}
	if d.Positional() {
		m.columns[len(m.columns)-1] = columnRules{Column: widest, seesLineEnd: true, padded: true}
	}
	return m
}

// widestString is the most that a string column holds, in a file of this encoding.
func widestString(e scan.Encoding) column.Length {
	if isWide(e) {
		return column.Length{Size: longestUnicodeString, Unit: column.UTF16Units}
	}
	return column.Length{Size: longestString, Unit: unitOf(e)}
}

func (m *manager) positional() bool { return len(m.columns) > 0 && m.columns[0].width.Size > 0 }

func sameName(name string) func(string) bool {
	const wrapping = " \"'"
	name = strings.Trim(name, wrapping)
	return func(other string) bool { return name != "" && strings.EqualFold(name, strings.Trim(other, wrapping)) }
}

// checkOrder finds a column that the file and the manager both name, in different places.
func (m *manager) checkOrder(names []string) error {
	for i, name := range names[:min(len(names), len(m.names))] {
		if sameName(name)(m.names[i]) || name == fmt.Sprint("Field", i+1) {
			continue
		}
		if at := slices.IndexFunc(m.names, sameName(name)); at >= 0 && (at >= len(names) || !sameName(name)(names[at])) {
			return fmt.Errorf("%w: %q is its column %d but the file's column %d, and SSIS goes by position", record.ErrHeader, name, at+1, i+1)
		}
	}
	return nil
}

func (m *manager) rules(f File) rules {
	r := rules{
		delimiter: m.delimiter, quote: m.quote, newline: m.newline, style: doubled,
		skipsLineEnds: m.skipsLineEnds || m.positional(), unfinished: scan.Skipped, declared: m.columns,
		skipLines: m.headerRows, skipNewline: m.headerNewline, skipRows: m.dataRows,
		nul: nulCutsValue, length: widestString(m.encoding),
		encoding: m.encoding, keepsBOM: f.Encoding.IsUTF8() && !m.encoding.IsUTF8(),
	}
	if m.old || utf8.RuneCountInString(m.quote) > 1 {
		r.style = undoubled
	}
	if len(f.Columns) > 0 {
		r.declared = withContract(r.declared, f.Columns)
	}
	if m.namesRow {
		r.skipRows++
	}
	if m.newline == "" {
		// A fixed-width row has no line end of its own: the last widths take it in.
		r.tail = min(len("\r\n"), max(0, sum(m.widths(0))-sum(f.Table.Dialect.Widths)))
		kept := m.widths(r.tail)
		r.declared = slices.Clone(r.declared[:len(kept)])
		r.declared[len(kept)-1].width.Size = kept[len(kept)-1]
	}
	return r
}

// widths returns the widths of a positional row, less a line end at the end of the last.
func (m *manager) widths(lineEnd int) []int {
	var widths []int
	for _, col := range m.columns {
		widths = append(widths, cmp.Or(col.width.Size, longestString))
	}
	if last := len(widths) - 1; last > 0 && widths[last] <= lineEnd {
		return widths[:last]
	} else if widths[last] > lineEnd {
		widths[last] -= lineEnd
	}
	return widths
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

func (m *manager) importer(name string) *Importer {
	return &Importer{
		name: name, footing: byDocumentation, can: longDelimiters | wideCharacters | widths, manager: m,
		reads: m.rules, safe: m.target, loads: ssisLoader,
		admits: func(m *model) func(dialect.Cell) error { return m.admitToPackage },
	}
}

// dialect returns what the manager reads. A fixed-width row is taken to end in CRLF.
func (m *manager) dialect() scan.Dialect {
	switch {
	case m.newline == "":
		return scan.Dialect{Widths: m.widths(len("\r\n")), Newline: "\r\n"}
	case m.positional():
		return scan.Dialect{Widths: m.widths(0), Ragged: true, Newline: m.newline}
	}
	return scan.Dialect{Delimiter: m.delimiter, Quote: m.quote, Escape: dialect.Escape{Doubled: !m.old}, Newline: m.newline}
}

// Columns returns the columns of an SSIS package, and nil for any other importer.
// Their types take values as XSD spells them, which SSIS may not.
func (i *Importer) Columns() (columns []column.Column) {
	if i.manager != nil {
		for _, col := range i.manager.columns {
			columns = append(columns, col.Column)
		}
	}
	return columns
}

// RetainingNulls returns an SSIS package whose data flow is known to load an empty
// value as NULL, which a .conmgr file does not show. Any other importer is returned as it is.
func (i *Importer) RetainingNulls() *Importer {
	if i.manager == nil {
		return i
	}
	m := *i.manager
	m.columns = slices.Clone(m.columns)
	for n, col := range m.columns {
		if col.conversion != nil && !m.positional() {
			c := *col.conversion
			c.nulls = nullsRetained
			m.columns[n].conversion, m.columns[n].Nullable = &c, true
		}
	}
	return m.importer(i.name)
}
