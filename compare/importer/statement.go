package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

func naiveSettings(o output) string {
	return listSettings(
		"Delimiter", dialect.Show(o.Delimiter),
		"Qualifier", "none (to audit this file, give diff --quote none)",
		"Line end", dialect.Show(o.Newline),
		"Header rows", strconv.Itoa(o.headerRows()),
		"Encoding", fmt.Sprintf("%s (code page %d)", o.Encoding, o.Encoding.CodePage()),
	)
}

func ssisSettings(o output) string {
	encoding, page := "Code page", strconv.Itoa(o.Encoding.CodePage())
	if wide(o.Encoding) {
		encoding, page = "Unicode", "on"
	}
	layout, columns := "Column delimiter", ssisToken(o.Delimiter)
	if o.Positional() {
		layout, columns = "Column widths", strings.Trim(fmt.Sprint(o.Widths), "[]")
	}
	return "Flat File Connection Manager:\n" + listSettings(
		encoding, page,
		"Text qualifier", ssisToken(o.Quote),
		"Header rows to skip", strconv.Itoa(o.Skip),
		"Column names in the first data row", map[bool]string{true: "on", false: "off"}[o.Header],
		"Row delimiter", ssisToken(o.Newline),
		layout, columns,
	)
}

// ssisToken spells a token as the connection manager's editor does.
func ssisToken(token string) string {
	return record.Printable(strings.NewReplacer("\r", "{CR}", "\n", "{LF}", "\t", "{t}").Replace(cmp.Or(token, "<none>")))
}

func listSettings(namesAndValues ...string) string {
	var list strings.Builder
	for pair := range slices.Chunk(namesAndValues, 2) {
		fmt.Fprintf(&list, "  %s: %s\n", pair[0], pair[1])
	}
	return list.String()
}

func bulkInsertStatement(o output) string {
	kind := fmt.Sprintf("CODEPAGE = '%d'", o.Encoding.CodePage())
	if wide(o.Encoding) {
		kind = "DATAFILETYPE = 'widechar'"
	}
	// Hexadecimal avoids the rule that \n stands for CRLF.
	terminator := func(token string) string {
		if record.Printable(token) == token && !strings.Contains(token, `\`) && !strings.HasPrefix(token, "0x") {
			return enclose(token, "'")
		}
		encoded, _ := o.Encoding.Encode(nil, []byte(token))
		return fmt.Sprintf("'0x%x'", encoded)
	}
	return o.createTable(`"`, "nvarchar(max)") + ";\n" +
		fmt.Sprintf("BULK INSERT \"%s\" FROM N%s\n  WITH (FIELDTERMINATOR = %s, ROWTERMINATOR = %s, %s, KEEPNULLS, MAXERRORS = 0);\n",
			o.table, enclose(o.path, "'"), terminator(o.Delimiter), terminator(o.Newline), kind)
}

func postgresStatement(o output) string {
	literal := func(text string) string {
		if escaped := escapeBytes(text, `\x%02x`, ""); escaped != text {
			return "E" + enclose(escaped, "'")
		}
		return enclose(text, "'")
	}
	return o.createTable(`"`, "text") + ";\n" +
		fmt.Sprintf("COPY \"%s\" FROM %s\n  WITH (FORMAT csv, HEADER %t, DELIMITER %s, QUOTE %s, NULL %s, ENCODING '%s');\n",
			o.table, literal(o.path), o.Header, literal(o.Delimiter), literal(o.Quote), literal(o.Null), o.Encoding)
}

func mysqlStatement(o output) string {
	literal := func(text string) string {
		return enclose(strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text), "'")
	}
	token := func(text string) string {
		if quoted := literal(text); record.Printable(quoted) == quoted {
			return quoted
		}
		return fmt.Sprintf("X'%x'", text)
	}
	page := o.Encoding.CodePage()
	characterSet := cmp.Or(map[int]string{65001: "utf8mb4", 1252: "latin1", 28592: "latin2", 936: "gbk", 950: "big5"}[page], fmt.Sprint("cp", page))
	return o.createTable("`", "longtext") + " CHARACTER SET utf8mb4;\n" +
		fmt.Sprintf("LOAD DATA LOCAL INFILE %s INTO TABLE `%s` CHARACTER SET %s\n", literal(o.path), o.table, characterSet) +
		fmt.Sprintf("  FIELDS TERMINATED BY %s ENCLOSED BY %s ESCAPED BY '\\\\' LINES TERMINATED BY %s IGNORE %d LINES;\n",
			token(o.Delimiter), token(o.Quote), token(o.Newline), o.headerRows())
}

func sqliteStatement(o output) string {
	argument := func(text string) string { return `"` + escapeBytes(text, `\%03o`, `"`) + `"` }
	// The shell runs a name that begins with a bar, and takes one with a dash for an option.
	if strings.IndexAny(o.path, "|-") == 0 {
		o.path = "./" + o.path
	}
	return o.createTable(`"`, "text") + ";\n" +
		fmt.Sprintf(".mode csv\n.separator %s \"\\n\"\n.import --skip %d %s %s\n", argument(o.Delimiter), o.headerRows(), argument(o.path), o.table)
}

func hiveStatement(o output) string {
	// The shell expands ${...} and cuts at semicolons, even inside a string.
	literal := func(text string) string { return "'" + escapeBytes(text, `\%03o`, `'$;`) + "'" }
	return o.createTable("`", "string") + "\n" +
		fmt.Sprintf("  ROW FORMAT DELIMITED FIELDS TERMINATED BY %s NULL DEFINED AS %s STORED AS TEXTFILE\n", literal(o.Delimiter), literal(cmp.Or(o.Null, `\N`))) +
		fmt.Sprintf("  TBLPROPERTIES ('serialization.encoding' = '%s', 'skip.header.line.count' = '%d');\n", o.Encoding, o.headerRows()) +
		fmt.Sprintf("LOAD DATA LOCAL INPATH %s INTO TABLE `%s`;\n", literal(o.path), o.table)
}

func sparkStatement(o output) string {
	// Go's quoting is also Python's, and the path is a pattern.
	path := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(filepath.ToSlash(o.path))
	return fmt.Sprintf("spark.read.csv(%q,\n  schema=%q,\n  header=%s, sep=%q, quote=%q, escape=\"\\\\\", nullValue=%q, encoding=%q)\n",
		path, o.columnList("`", "string"), map[bool]string{true: "True", false: "False"}[o.Header],
		strings.ReplaceAll(o.Delimiter, `\`, `\\`), o.Quote, cmp.Or(o.Null, sparkNull), o.Encoding)
}
