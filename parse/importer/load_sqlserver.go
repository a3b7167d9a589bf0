package importer

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// bulkInsertLoader returns a loader for SQL Server. options words any that precede the terminators, each with a comma and a blank after it.
func bulkInsertLoader(options func(o writtenFile) string) *loader {
	// sqlcmd takes double quotes only with -I, and expands $(...) everywhere.
	names := nameRules{quotes: "[]", longest: column.Length{Size: 128, Unit: column.UTF16Units}, adjust: strings.NewReplacer("$(", "$_(").Replace}
	tables := names
	tables.reserved = []string{"#*"} // a temporary table would go with the session
	return &loader{
		columnNames: names, tableNames: tables, mostColumns: 1024,
		types: columnTypes{
			text: "nvarchar(max)", varchar: "nvarchar(%d)", longest: column.Length{Size: 4000, Unit: column.UTF16Units},
			integer: "bigint", decimal: "decimal(%d,%d)", digits: 38, boolean: "bit", trueWords: []string{"1"}, falseWords: []string{"0"},
			date: "date", time: "time", dateTime: "datetime2", secondDigits: 7,
			notNull: true, keys: true, keyRules: keyRules{longestKey: 450, keyCollation: " COLLATE Latin1_General_BIN2", oneNull: true},
		},
		check:       checkBulkInsert,
		encodingFor: func(o LoadOptions) string { return onlyIf(o.Format != Statements && onLinux(o.Path), utf16LE) },
		// Without a byte order mark, sqlcmd reads a script in the machine's code page.
		opening: "\uFEFF",
		create:  plainCreate,
		load: func(o writtenFile) string {
			kind := fmt.Sprintf("CODEPAGE = '%d'", o.Encoding.CodePage())
			if isWide(o.Encoding) {
				kind = "DATAFILETYPE = 'widechar'"
			}
			return fmt.Sprintf("BULK INSERT %s FROM N%s\n  WITH (%sFIELDTERMINATOR = %s, ROWTERMINATOR = %s, %s, KEEPNULLS, MAXERRORS = 0);\n",
				o.table, enclose(o.path), options(o), o.terminator(o.Delimiter), o.terminator(o.Newline), kind)
		},
	}
}

// terminator uses hexadecimal to avoid the rule that \n stands for CRLF.
func (o writtenFile) terminator(token string) string {
	if isPrintable(token) && !strings.ContainsAny(token, `\$`) && !strings.HasPrefix(token, "0x") && len(token) == utf8.RuneCountInString(token) {
		return enclose(token)
	}
	encoded, _ := o.Encoding.Encode(nil, []byte(token))
	return fmt.Sprintf("'0x%x'", encoded)
}

func checkBulkInsert(o *writtenFile) error {
	const longestTerminator = 10
	for _, token := range []string{o.Delimiter, o.Newline} {
		if utf8.RuneCountInString(token) > longestTerminator {
			return fmt.Errorf("a terminator has at most %d characters, and %s has more", longestTerminator, dialect.Show(token))
		}
	}
	switch linux := onLinux(o.path); {
	case linux && isWide(o.Encoding):
		o.notef("it is written as UTF-16, which SQL Server on Linux needs")
	case linux && o.script:
		return record.WithHint(errors.New("the path is one on Linux, where SQL Server takes no code page"), "leave out %v", record.OptToEncoding)
	case linux:
		o.notef("SQL Server on Linux takes no CODEPAGE, so there it needs %v", record.OptToEncoding.To("utf-16"))
	}
	return o.refuseInPath("$(")
}

// onLinux goes by the path, since it is the server that opens it.
func onLinux(path string) bool { return strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "//") }
