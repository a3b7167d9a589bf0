package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/record"
)

const mysqlText = "longtext"

// A script does not change the setting itself, since it guards the whole server.
const mysqlNeeds = "MySQL 8 and later need mysql --local-infile, and on the server SET GLOBAL local_infile = ON"

var mysqlLoader = &loader{
	// Some clients act on a backslash even between backticks.
	columnNames: nameRules{
		quotes: "``", longest: column.Length{Size: 64}, illegal: `\`, legal: inBasicPlane,
		reserved: []string{"db_row_id", "db_trx_id", "db_roll_ptr", "fts_doc_id"},
	},
	tableNames:  nameRules{quotes: "``", longest: column.Length{Size: 64, Unit: column.UTF8Bytes}, illegal: `\`, legal: inBasicPlane},
	mostColumns: 2000,
	encodings: map[int]string{
		65001: "utf8mb4", 20127: "ascii", 850: "cp850", 852: "cp852", 866: "cp866", 20866: "koi8r", 21866: "koi8u", 10000: "macroman",
		1250: "cp1250", 1251: "cp1251", 1252: "latin1", 1256: "cp1256", 1257: "cp1257",
		28591: "latin1", 28592: "latin2", 28597: "greek", 28598: "hebrew", 28599: "latin5", 28603: "latin7",
		932: "cp932", 936: "gbk", 949: "euckr", 950: "big5", 51932: "eucjpms",
	},
	misreads: map[int]string{
		932: "\u0080", 866: "¤№", 21866: "Ўў∙", 1256: "\u0679\u0688\u0691\u06A9\u06BA\u06BE\u06C1\u06D2", 28597: "\u037A‘’€₯", 28598: "¯",
		28591: "\u0080\u0082\u0083\u0084\u0085\u0086\u0087\u0088\u0089\u008A\u008B\u008C\u008E\u0091\u0092\u0093\u0094\u0095\u0096\u0097\u0098\u0099\u009A\u009B\u009C\u009E\u009F",
	},
	inexact: []int{936, 950, 51932},
	check: func(o *writtenFile) error {
		if strings.HasSuffix(o.path, " ") {
			return record.WithHint(errors.New("it drops the blank at the end of the path"), "write to another path")
		}
		return nil
	},
	types: columnTypes{
		text: mysqlText, varchar: "varchar(%d)", longest: column.Length{Size: 16_000},
		integer: "bigint", decimal: "decimal(%d,%d)", digits: 65, mostScale: 30,
		boolean: "boolean", trueWords: []string{"1"}, falseWords: []string{"0"},
		date: "date", time: "time(6)", dateTime: "datetime(6)", secondDigits: 6,
		notNull: true, keys: true, keyRules: keyRules{longestKey: 768, keyCollation: " COLLATE utf8mb4_bin"},
		converts: &sqlConversions{literal: mysqlString, dateTime: mysqlDateTime},
	},
	adapt: func(o *writtenFile) {
		fitMySQLRow(o)
		o.notef("%s", mysqlNeeds)
	},
	opening: "-- " + mysqlNeeds + "\nSET NAMES utf8mb4;\n",
	create:  func(o writtenFile) string { return o.createTable() + " CHARACTER SET utf8mb4;\n" },
	load: func(o writtenFile) string {
		return fmt.Sprintf("LOAD DATA LOCAL INFILE %s INTO TABLE %s CHARACTER SET %s\n", mysqlString(o.path), o.table, o.encodingName) +
			fmt.Sprintf("  FIELDS TERMINATED BY %s ENCLOSED BY %s ESCAPED BY '\\\\' LINES TERMINATED BY %s IGNORE %d LINES%s;\n",
				mysqlString(o.Delimiter), mysqlString(o.Quote), mysqlString(o.Newline), o.headerRows(), mysqlAssignments(o))
	},
}

func inBasicPlane(r rune) bool { return utf16.RuneLen(r) == 1 }

func mysqlString(text string) string {
	if quoted := enclose(strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(text)); isPrintable(quoted) {
		return quoted
	}
	return fmt.Sprintf("X'%x'", text)
}

var mysqlDirectives = strings.NewReplacer("%M", "%i", "%S", "%s", "%B", "%M")

func mysqlDateTime(text, format string, t column.Type) string {
	if t == column.Time { // which alone would have a zero date, and so be NULL
		return fmt.Sprintf("time(str_to_date(concat('2000-01-01 ', %s), '%%Y-%%m-%%d %s'))", text, mysqlDirectives.Replace(format))
	}
	return fmt.Sprintf("str_to_date(%s, '%s')", text, mysqlDirectives.Replace(format))
}

// mysqlAssignments reads the fields that need converting into variables.
func mysqlAssignments(o writtenFile) string {
	var assignments []string
	fields := o.list(func(i int, c loadedColumn) string {
		if c.convert == nil {
			return c.quoted
		}
		assignments = append(assignments, c.quoted+" = "+c.convert(fmt.Sprintf("CONVERT(@c%d USING utf8mb4) COLLATE utf8mb4_bin", i+1)))
		return fmt.Sprint("@c", i+1)
	})
	return onlyIf(o.converts(), fmt.Sprintf("\n  (%s)\n  SET %s", fields, strings.Join(assignments, ",\n    ")))
}

// fitMySQLRow turns lengths into longtext, and then InnoDB into MyISAM, until the longest row fits.
func fitMySQLRow(o *writtenFile) {
	const longestRow, longestInnoDBRow, longestMyISAMKey = 65_000, 8_040, 250
	// InnoDB keeps up to 40 bytes of a long column in the row.
	const pointer, inline, shortColumn = 12, 41, 255
	size := func(c loadedColumn) (inRow, inInnoDB int) {
		switch bytes := utf8.UTFMax * c.length.Size; {
		case c.typed:
			return max(9, c.precision/2+1), max(9, c.precision/2+1)
		case c.sql == mysqlText:
			return pointer, inline
		case bytes > shortColumn:
			return bytes + 2, inline
		default:
			return bytes + 2, bytes + 1
		}
	}
	var inRow, inInnoDB int
	order := make([]int, len(o.columns))
	for i, c := range o.columns {
		a, b := size(c)
		inRow, inInnoDB, order[i] = inRow+a, inInnoDB+b, i
	}
	slices.SortStableFunc(order, func(i, j int) int { return o.columns[j].length.Size - o.columns[i].length.Size })
	for _, i := range order {
		c := &o.columns[i]
		if a, b := size(*c); !o.inKey(i) && (inRow > longestRow && a > inline || inInnoDB > longestInnoDBRow && b > inline) {
			inRow, inInnoDB, c.sql = inRow-a+pointer, inInnoDB-b+inline, mysqlText
			o.notef("the column %q is longtext, so that a row fits", c.name)
		}
	}
	if inInnoDB > longestInnoDBRow {
		o.tableOptions = " ENGINE = MyISAM"
		o.notef("the table is MyISAM, since its rows can be too long for InnoDB")
		o.dropLongKeys(longestMyISAMKey)
	}
}
