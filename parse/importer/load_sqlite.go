package importer

import (
	"fmt"
	"strings"
)

var sqliteLoader = &loader{
	columnNames: nameRules{quotes: `""`},
	// The shell takes a name that begins with a dash for an option.
	tableNames:  nameRules{quotes: `""`, reserved: []string{"sqlite_*", "-*"}},
	noSchemas:   true,
	mostColumns: 2000,
	types: columnTypes{
		text: "text", varchar: "varchar(%d)", integer: "integer", number: "numeric", floating: true, digits: 15,
		boolean: "boolean", trueWords: []string{"1"}, falseWords: []string{"0"},
		notNull: true, keys: true, converts: &sqlConversions{literal: sqliteString},
	},
	nullsInStatement: true,
	opening:          ".bail on\nBEGIN;\n",
	closing:          "COMMIT;\n",
	create:           plainCreate,
	load:             sqliteLoad,
}

func sqliteArgument(text string) string { return `"` + escapeBytes(text, `\%03o`, `"`) + `"` }

func sqliteLoad(o writtenFile) string {
	// The shell runs a name that begins with a bar.
	if strings.IndexAny(o.path, "|-") == 0 {
		o.path = "./" + o.path
	}
	importTo := func(table string) string {
		if strings.ContainsFunc(table, func(r rune) bool { return !isWordCharacter(r) }) {
			table = sqliteArgument(table)
		}
		return fmt.Sprintf(".mode csv\n.separator %s \"\\n\"\n.import --skip %d %s %s\n", sqliteArgument(o.Delimiter), o.headerRows(), sqliteArgument(o.path), table)
	}
	if o.Contract == nil {
		return importTo(o.tableName)
	}
	return o.staged(importTo, func(c loadedColumn, text string) string {
		for _, missing := range c.missing {
			text = fmt.Sprintf("nullif(%s, %s)", text, sqliteString(missing))
		}
		return c.converted(text)
	})
}

func sqliteString(text string) string {
	if isPrintable(text) {
		return enclose(text)
	}
	return fmt.Sprintf("CAST(x'%x' AS text)", text)
}
