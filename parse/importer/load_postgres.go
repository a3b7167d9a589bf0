package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

var postgresLoader = &loader{
	columnNames: nameRules{
		quotes: `""`, longest: column.Length{Size: 63, Unit: column.UTF8Bytes},
		reserved: []string{"xmin", "xmax", "cmin", "cmax", "ctid", "tableoid"},
	},
	// The catalog is searched first, so its tables would hide ours.
	tableNames:  nameRules{quotes: `""`, longest: column.Length{Size: 63, Unit: column.UTF8Bytes}, reserved: []string{"pg_*"}},
	mostColumns: 1600,
	encodings: map[int]string{
		65001: "utf-8", 20127: "utf-8", 866: "WIN866", 874: "WIN874", 20866: "KOI8R", 21866: "KOI8U",
		1250: "WIN1250", 1251: "WIN1251", 1252: "WIN1252", 1253: "WIN1253", 1254: "WIN1254", 1255: "WIN1255", 1256: "WIN1256", 1257: "WIN1257", 1258: "WIN1258",
		28591: "LATIN1", 28592: "LATIN2", 28593: "LATIN3", 28594: "LATIN4", 28595: "ISO_8859_5", 28596: "ISO_8859_6", 28597: "ISO_8859_7", 28598: "ISO_8859_8",
		28599: "LATIN5", 28600: "LATIN6", 28603: "LATIN7", 28604: "LATIN8", 28605: "LATIN9", 28606: "LATIN10",
		932: "SJIS", 936: "GBK", 949: "UHC", 950: "BIG5", 51932: "EUC_JP", 54936: "GB18030",
	},
	misreads: map[int]string{932: "\u0080", 1255: "\u05BA", 21866: "Ўў"},
	inexact:  []int{936, 950, 51932, 54936},
	types: columnTypes{
		text: "text", varchar: "varchar(%d)", longest: column.Length{Size: 10_485_760},
		integer: "bigint", decimal: "numeric(%d,%d)", digits: 1000, number: "numeric",
		boolean: "boolean", trueWords: []string{"true", "t", "yes", "y", "on", "1"}, falseWords: []string{"false", "f", "no", "n", "off", "0"},
		date: "date", time: "time", dateTime: "timestamp", zoned: "timestamptz", secondDigits: 6,
		notNull: true, keys: true, converts: &sqlConversions{literal: postgresString, dateTime: postgresDateTime},
	},
	opening: "\\set ON_ERROR_STOP on\nSET client_encoding = 'UTF8';\nBEGIN;\n",
	closing: "COMMIT;\n",
	create:  plainCreate,
	load:    postgresLoad,
}

func postgresString(text string) string {
	if escaped := escapeBytes(text, `\x%02x`, ""); escaped != text {
		return "E" + enclose(escaped)
	}
	return enclose(text)
}

var postgresPatterns = strings.NewReplacer(
	"%Y", "YYYY", "%m", "MM", "%b", "Mon", "%B", "FMMonth", "%d", "DD", "%H", "HH24", "%I", "HH12", "%M", "MI", "%S", "SS", "%p", "AM", "T", `"T"`)

func postgresLoad(o writtenFile) string {
	copyTo := func(table string) string {
		options := fmt.Sprintf("WITH (FORMAT csv, HEADER %t, DELIMITER %s, QUOTE %s, NULL %s, ENCODING '%s')",
			o.Header, postgresString(o.Delimiter), postgresString(o.Quote), postgresString(o.Null), o.encodingName)
		// A script has psql send the file, since the server may be remote, and few users may have it read one.
		if o.script && !o.holdsEndMark.Load() {
			return fmt.Sprintf("\\copy %s FROM %s %s\n", table, enclose(o.path), options)
		}
		return fmt.Sprintf("COPY %s FROM %s\n  %s;\n", table, postgresString(o.path), options)
	}
	if !o.converts() {
		return copyTo(o.table)
	}
	load := o.staged(copyTo, func(c loadedColumn, text string) string { return c.converted(text) + onlyIf(c.typed, "::"+c.sql) })
	if strings.Contains(load, "to_timestamp(") { // which would move a time that the session's zone skips
		return "SET TIME ZONE 'UTC';\n" + load + "RESET TIME ZONE;\n"
	}
	return load
}

// watchForEndMark notes a line \. inside a value, at which psql before version 18 stops sending a file.
func watchForEndMark(p *Plan) {
	p.admit(func(cell dialect.Cell) error {
		if bytes.Contains(cell.Value, []byte("\n"+scan.DumpEnd)) {
			p.File.holdsEndMark.Store(true)
		}
		return nil
	}, func(b *record.Batch) bool { return bytes.IndexByte(b.Raw, '\\') < 0 })
}

func postgresDateTime(text, format string, t column.Type) string {
	return fmt.Sprintf("%s(%s, '%s')", cmp.Or(onlyIf(t == column.Date, "to_date"), "to_timestamp"), text, postgresPatterns.Replace(format))
}
