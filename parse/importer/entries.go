package importer

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// entries holds all that is known of each importer. To add one, add an entry.
var entries = []*Importer{
	{
		name: "naive", footing: byDefinition,
		can: longDelimiters | wideCharacters | anyUnicode,
		reads: func(f File) rules {
			d := f.Table.Dialect
			return rules{delimiter: d.Delimiter, newline: d.Newline, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding}
		},
		safe: func(f File) dialect.Target {
			t := target(scan.Dialect{Delimiter: cmp.Or(f.Table.Dialect.Delimiter, ","), Newline: f.lineEnd()})
			t.Encoding, t.BOM = f.Encoding.String(), nil
			return t
		},
		loads: naiveLoader,
	},
	{
		name: "ssis-2008", footing: byDocumentation + " and users' reports",
		can:   longDelimiters | wideCharacters | widths,
		reads: func(f File) rules { return managerFor(f, true).rules(f) },
		safe:  func(f File) dialect.Target { return ssisTarget(f, scan.Dialect{Quote: "|~|"}) },
		loads: ssisLoader,
	},
	{
		name: "ssis", footing: byDocumentation,
		can:   longDelimiters | wideCharacters | widths,
		reads: func(f File) rules { return managerFor(f, false).rules(f) },
		safe:  func(f File) dialect.Target { return ssisTarget(f, scan.CSV()) },
		loads: ssisLoader,
	},
	{
		name: "bulk-insert", footing: byDocumentation,
		can: longDelimiters | wideCharacters,
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, newline: f.lineEnd(), null: new(""),
				skipsLineEnds: true, unfinished: scan.Failed, skipRows: f.Skip + f.headerRows(), encoding: f.Encoding,
			}
		},
		safe: func(File) dialect.Target {
			// With no qualifier, only terminators that data never holds let it carry
			// any value. These cannot overlap each other or themselves.
			t := target(scan.Dialect{Delimiter: "~|^", Newline: "~#^\r\n"})
			t.OmitHeader = true
			return t
		},
		loads: bulkInsertLoader(func(o writtenFile) string { return onlyIf(o.Header, "FIRSTROW = 2, ") }),
		recognizes: func(sample []byte) bool {
			return bytes.Contains(sample, []byte("~#^\r\n")) || bytes.Contains(sample, []byte("~\x00#\x00^\x00\r\x00\n\x00"))
		},
		unmistakable: true,
	},
	{
		name: "bulk-insert-csv", footing: byDocumentation,
		can: longDelimiters | wideCharacters,
		reads: func(f File) rules {
			r := rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: doubled, newline: f.lineEnd(), null: new(""),
				surplus: failsLoad, skipLines: f.Skip, skipRows: f.headerRows(), encoding: f.Encoding, unknownStart: f.unknownBOM(!f.Header),
				// Its documentation says little more than RFC 4180.
				undocumented: []error{scan.ErrInnerQuote, scan.ErrUnclosedQuote, scan.ErrMissingFields, scan.ErrSurplusFields},
				quirks:       []quirk{anyNUL, bareQuote, bareLineBreak, blankLine},
			}
			if f.Skip > 0 {
				r.unknownStart = scan.ErrTitle
			}
			return r
		},
		safe: func(File) dialect.Target { return quotedTarget(",", "\r\n", "") },
		loads: bulkInsertLoader(func(o writtenFile) string {
			return fmt.Sprintf("FORMAT = 'CSV', FIELDQUOTE = %s, FIRSTROW = %d, ", enclose(o.Quote), 1+o.headerRows())
		}),
		admits: admitLengths,
	},
	{
		name: "postgres", footing: "model run against PostgreSQL 15",
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: toggled, loneCR: true, null: &f.Table.Dialect.Null,
				surplus: failsLoad, nul: nulFailsLoad, endMarker: `\.`, skipRows: f.headerRows(), keepsBOM: true, encoding: f.Encoding,
			}
		},
		safe:  func(f File) dialect.Target { return databaseCSV(f, `\.`) },
		loads: postgresLoader,
	},
	{
		name: "mysql", footing: "model run against MySQL 9.6 and MariaDB 10.11",
		can: longDelimiters,
		reads: func(f File) rules {
			r := rules{
				delimiter: f.Table.Dialect.Delimiter, newline: f.lineEnd(), style: backslashed,
				surplus: isDropped, skipLines: f.Skip + f.headerRows(), keepsBOM: true, encoding: f.Encoding,
			}
			if f.Table.Dialect.Quote != "" {
				r.quote, r.null = f.byteQuote(), new("NULL")
			}
			return r
		},
		// A backslash acts in bare fields too, so every value is qualified.
		safe:  func(File) dialect.Target { return backslashTarget(`\N`, "") },
		loads: mysqlLoader,
		admits: func(m *model) func(dialect.Cell) error {
			if !strings.ContainsAny(strings.Join(m.file.Names, ""), "\r\n") {
				return nil
			}
			return func(cell dialect.Cell) error {
				if cell.Header && bytes.ContainsAny(cell.Value, "\r\n") {
					return record.WithHint(errors.New("MySQL would skip only the header's first line"), "replace its line breaks with %v", record.OptLineBreaks.To("space"))
				}
				return nil
			}
		},
		recognizes: func(sample []byte) bool { return allQualified(sample, true) },
	},
	{
		name: "sqlite", footing: "model run against SQLite 3.40",
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, quote: `"`, style: lenient,
				surplus: isDropped, nul: nulCutsValue, skipRows: f.Skip + f.headerRows(),
			}
		},
		safe:  func(f File) dialect.Target { return databaseCSV(f) },
		loads: sqliteLoader,
	},
	{
		name: "hive", footing: byDocumentation,
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, loneCR: true, null: new(cmp.Or(f.Table.Dialect.Null, `\N`)),
				surplus: isDropped, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding,
			}
		},
		safe: func(File) dialect.Target {
			t := target(scan.Dialect{Delimiter: "\x01", Null: `\N`})
			t.Forbidden = "\r\n"
			return t
		},
		loads:      hiveLoader,
		recognizes: firstLineHolds("\x01"),
	},
	{
		name: "spark", footing: "model run against Spark 4.1",
		can: longDelimiters,
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: univocity, loneCR: true, null: &f.Table.Dialect.Null,
				surplus: isDropped, skipsBlank: true, skipRows: f.headerRows(), encoding: f.Encoding,
			}
		},
		// Qualifiers keep a row of blanks from being skipped. NUL stands in for an empty NULL word, with which "" would load as NULL too.
		safe:  func(File) dialect.Target { return backslashTarget("", "\r\n\x00") },
		loads: sparkLoader,
		admits: func(m *model) func(dialect.Cell) error {
			if m.count > 1 && *m.null == "" {
				return nil
			}
			return func(cell dialect.Cell) error {
				switch {
				case cell.Null && *m.null == "":
					return record.WithHint(errors.New("a NULL in a table of one column is a blank line, which Spark skips"), "name a word for it with %v", record.OptToNull)
				case !cell.Null && *m.null != "" && string(cell.Value) == *m.null:
					return record.WithHint(errors.New("this value is Spark's NULL word"), "name another with %v", record.OptToNull)
				}
				return nil
			}
		},
		recognizes: func(sample []byte) bool { return allQualified(sample, false) },
	},
	{
		name: "sqlldr", footing: byDocumentation,
		can: longDelimiters,
		reads: func(f File) rules {
			r := rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: doubled, newline: f.lineEnd(), null: new(""),
				surplus: isDropped, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding,
				length:       column.Length{Size: longestOracleText, Unit: unitOf(f.Encoding)},
				undocumented: []error{scan.ErrSurplusFields}, quirks: []quirk{anyNUL, bareLineBreak, emptyRecord},
			}
			if !f.scripted() {
				r.surplus, r.length.Size, r.padsQuotes, r.trimsStart, r.quirks = failsLoad, 255, true, true, append(r.quirks, emptyLast)
			}
			return r
		},
		safe:  func(File) dialect.Target { return quotedTarget(unitSeparator, "\n", "") },
		loads: sqlLoaderLoader, admits: admitLengths, recognizes: firstLineHolds(unitSeparator),
	},
	{
		name: "snowflake", footing: byDocumentation,
		can: longDelimiters | wideCharacters | anyUnicode,
		reads: func(f File) rules {
			r := rules{
				delimiter: f.Table.Dialect.Delimiter, newline: onlyIf(f.lineEnd() == "\r", "\r"), style: escaped, null: new(`\N`),
				surplus: failsLoad, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding, quirks: []quirk{anyNUL, bareCR, blankLine, longerThan(16 << 20)},
			}
			if f.scripted() {
				r.newline, r.quote, r.style, r.null = "", f.byteQuote(), doubled, &f.Table.Dialect.Null
				r.undocumented, r.quirks = []error{scan.ErrInnerQuote, scan.ErrUnclosedQuote}, append(r.quirks, qualifiedNull)
			}
			return r
		},
		safe:  func(File) dialect.Target { return quotedTarget(unitSeparator, "\n", "") },
		loads: snowflakeLoader, admits: admitLengths, recognizes: firstLineHolds(unitSeparator),
	},
	{
		name: "redshift", footing: byDocumentation,
		can: wideCharacters | anyUnicode,
		reads: func(f File) rules {
			return rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: doubled, padsQuotes: true, newline: "\n", null: new(cmp.Or(f.Table.Dialect.Null, `\N`)),
				surplus: failsLoad, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding, unknownStart: f.unknownBOM(!f.Header && f.Skip == 0),
				length: column.Length{Size: 65535, Unit: column.UTF8Bytes}, longestRow: 4_000_000,
				undocumented: []error{scan.ErrInnerQuote, scan.ErrUnclosedQuote, scan.ErrSurplusFields},
				quirks:       []quirk{anyNUL, bareQuote, bareCR, blankLine, qualifiedNull},
			}
		},
		safe:  func(File) dialect.Target { return quotedTarget(unitSeparator, "\n", `\N`) },
		loads: redshiftLoader, admits: admitLengths, recognizes: firstLineHolds(unitSeparator),
	},
	{
		name: "bigquery", footing: byDocumentation,
		can: wideCharacters | anyUnicode,
		reads: func(f File) rules {
			r := rules{
				delimiter: f.Table.Dialect.Delimiter, quote: f.byteQuote(), style: doubled, loneCR: true, null: &f.Table.Dialect.Null,
				surplus: failsLoad, nul: nulFailsLoad, skipLines: f.Skip + f.headerRows(), encoding: f.Encoding, unknownStart: f.unknownBOM(true), longestRow: 100_000_000,
				undocumented: []error{scan.ErrInnerQuote, scan.ErrUnclosedQuote}, quirks: []quirk{bareQuote, blankLine, qualifiedNull},
			}
			if !f.scripted() {
				r.quirks = append(r.quirks, lineBreakFails, controlChar)
			}
			return r
		},
		safe:  func(File) dialect.Target { return quotedTarget(unitSeparator, "\n", `\N`) },
		loads: bigQueryLoader, admits: admitLengths, recognizes: firstLineHolds(unitSeparator),
	},
	{
		name: "excel", footing: byDocumentation + " and users' reports",
		can:   wideCharacters | anyUnicode,
		reads: excelRules,
		safe:  func(File) dialect.Target { return target(scan.CSV()) },
		sheet: &excelSheet,
	},
	{
		name: "csv", footing: byDefinition,
		can: longDelimiters | wideCharacters | anyUnicode,
		reads: func(f File) rules {
			d := f.Table.Dialect
			return rules{delimiter: d.Delimiter, quote: `"`, style: doubled, surplus: failsLoad, skipLines: f.Skip, skipRows: f.headerRows(), encoding: f.Encoding}
		},
		safe: func(File) dialect.Target {
			d := scan.CSV()
			d.Newline = "\r\n"
			return target(d)
		},
	},
}
