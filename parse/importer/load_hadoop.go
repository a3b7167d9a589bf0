package importer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

// hadoopTables are the names that Hive's catalog takes, and so Spark's.
var hadoopTables = nameRules{quotes: "``", longest: column.Length{Size: 128}, legal: isWordCharacter}

// breakVariables keeps the shell from expanding ${...} in a name.
var breakVariables = strings.NewReplacer("${", "$_{").Replace

var hiveLoader = &loader{
	// The shell cuts at semicolons, even between quotes. The catalog lists names with commas.
	columnNames: nameRules{
		quotes: "``", longest: column.Length{Size: 128}, illegal: `.:,;\`, legal: inBasicPlane, adjust: breakVariables,
		reserved: []string{"input__file__name", "block__offset__inside__file", "row__id"},
	},
	tableNames: hadoopTables,
	// These are Java's names. Lines are cut before they are decoded, which rules out EBCDIC.
	encodings: map[int]string{
		65001: "utf-8", 20127: "us-ascii", 437: "ibm437", 850: "ibm850", 852: "ibm852", 855: "ibm855", 858: "ibm00858", 862: "ibm862", 866: "ibm866",
		874: "x-windows-874", 20866: "koi8-r", 21866: "koi8-u", 10000: "x-MacRoman",
		1250: "windows-1250", 1251: "windows-1251", 1252: "windows-1252", 1253: "windows-1253", 1254: "windows-1254",
		1255: "windows-1255", 1256: "windows-1256", 1257: "windows-1257", 1258: "windows-1258",
		28591: "iso-8859-1", 28592: "iso-8859-2", 28593: "iso-8859-3", 28594: "iso-8859-4", 28595: "iso-8859-5", 28596: "iso-8859-6",
		28597: "iso-8859-7", 28598: "iso-8859-8", 28599: "iso-8859-9", 28603: "iso-8859-13", 28605: "iso-8859-15",
		932: "windows-31j", 936: "x-mswin-936", 949: "x-windows-949", 950: "x-windows-950", 54936: "gb18030",
	},
	types: columnTypes{
		text: "string", varchar: "varchar(%d)", longest: column.Length{Size: 65_535}, integer: "bigint", decimal: "decimal(%d,%d)", digits: 38,
		boolean: "boolean", date: "date", dateTime: "timestamp", secondDigits: 9, needsBlank: true,
	},
	// Hive strips a path's quotes without undoing escapes, and then takes it for a pattern.
	check: func(o *writtenFile) error {
		if strings.Contains(o.path, "'") && strings.Contains(o.path, `"`) {
			return o.refuseInPath(`"`)
		}
		return cmp.Or(checkHadoopPath(o), o.refuseInPath(`\`, "*", "?", "[", "]", "{", "}", ";"))
	},
	adapt: slashPath,
	create: func(o writtenFile) string {
		literal := func(text string) string { return "'" + escapeBytes(text, `\%03o`, `'$;`) + "'" }
		return o.createTable() + "\n" +
			fmt.Sprintf("  ROW FORMAT DELIMITED FIELDS TERMINATED BY %s NULL DEFINED AS %s STORED AS TEXTFILE\n", literal(o.Delimiter), literal(cmp.Or(o.Null, `\N`))) +
			fmt.Sprintf("  TBLPROPERTIES ('serialization.encoding' = '%s', 'skip.header.line.count' = '%d');\n", o.encodingName, o.headerRows())
	},
	load: func(o writtenFile) string {
		quote := cmp.Or(onlyIf(strings.Contains(o.path, "'"), `"`), "'")
		return fmt.Sprintf("LOAD DATA LOCAL INPATH %s INTO TABLE %s;\n", quote+o.path+quote, o.table)
	},
}

var sparkLoader = &loader{
	columnNames: nameRules{quotes: "``", adjust: breakVariables},
	tableNames:  hadoopTables,
	encodings:   map[int]string{65001: "utf-8", 20127: "us-ascii", 28591: "iso-8859-1"},
	// A time is left as text: a plain timestamp would move with the session's zone, and not every version has another.
	types:   columnTypes{text: "string", integer: "bigint", decimal: "decimal(%d,%d)", digits: 38, boolean: "boolean", date: "date"},
	check:   checkHadoopPath,
	adapt:   slashPath,
	opening: "from pyspark.sql import SparkSession\n\nspark = SparkSession.builder.getOrCreate()\n",
	load: func(o writtenFile) string {
		// Go's quoting is also Python's, and the path is a pattern.
		path := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(o.path)
		schema := o.list(func(_ int, c loadedColumn) string { return c.quoted + " " + c.sql })
		return fmt.Sprintf("spark.read.csv(%q,\n  schema=%q,\n  header=%s, sep=%q, quote=%q, escape=\"\\\\\", nullValue=%q, encoding=%q)%s\n",
			path, schema, cmp.Or(onlyIf(o.Header, "True"), "False"), strings.ReplaceAll(o.Delimiter, `\`, `\\`), o.Quote, cmp.Or(o.Null, "\x00"), o.encodingName,
			onlyIf(o.script, fmt.Sprintf(".write.saveAsTable(%q%s)", o.table, onlyIf(o.appends, `, mode="append"`))))
	},
}

func slashPath(o *writtenFile) { o.path = filepath.ToSlash(o.path) }

// checkHadoopPath refuses the files that Hadoop passes over or cannot name.
func checkHadoopPath(o *writtenFile) error {
	name := filepath.Base(o.path)
	switch {
	case strings.IndexAny(name, "_.") == 0, strings.HasSuffix(name, "._COPYING_"):
		return record.WithHint(fmt.Errorf("it takes %s for a hidden file, and would load nothing", name), "write to a name that begins with neither _ nor a dot")
	case strings.Contains(name, ":"), !strings.Contains(o.path, "://") && strings.Contains(o.path[len(filepath.VolumeName(o.path)):], ":"):
		return o.refuseInPath(":")
	}
	return nil
}
