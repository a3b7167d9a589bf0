package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// A loader is what it takes to tell one importer to load a file. What is left out sets no limit.
type loader struct {
	columnNames, tableNames nameRules
	// noSchemas says that a dot is part of a table's name.
	noSchemas   bool
	mostColumns int
	// oneFile says that a script file cannot load several.
	oneFile bool
	// encodings has the importer's name for each code page that it reads.
	encodings map[int]string
	// misreads lists the few characters that its table for a code page lacks. Where many differ, the
	// code page is inexact: it is read, but not written.
	misreads map[int]string
	inexact  []int
	types    columnTypes
	// nullsInStatement says that a file cannot spell NULL, so the statement looks for missing values.
	nullsInStatement bool
	// check refuses a path or a setting that no statement could spell. The path is already printable.
	check func(o *writtenFile) error
	// adapt changes what the rules above cannot express, and adds notes.
	adapt func(o *writtenFile)

	// encodingFor, if it returns one, replaces the encoding of the importer's safe dialect.
	encodingFor func(LoadOptions) string

	// opening and closing frame a script file. Create makes the table, and load fills it. Each ends in a line break.
	opening, closing string
	create, load     func(o writtenFile) string
	// settings stands in for those, where the importer is set up by hand. It has no table or path.
	settings func(o writtenFile) string
}

// A writtenFile is a written file as its load statements describe it.
type writtenFile struct {
	File
	scan.Dialect
	path string
	// table is quoted, with its schema if it has one. tableName is its last part, unquoted.
	table, tableName string
	columns          []loadedColumn
	keys             []tableKey
	tableOptions     string
	// encodingName is from the loader's encodings.
	encodingName string
	// script says that the statements go to a file of their own. appends says that an earlier file made the table.
	script, appends bool
	notes           []record.Hint
	// measured says that longest has each column's longest value. Only settings have that.
	measured bool
	longest  []int
}

// A loadedColumn is a column of the table that a file is loaded into.
type loadedColumn struct {
	name, quoted string
	columnType
	required bool
	// missing lists the texts that stand for NULL, under a contract.
	missing []string
}

func (o *writtenFile) notef(format string, args ...any) {
	o.notes = append(o.notes, record.Hintf(format, args...))
}

// list words each column, with commas between them.
func (o writtenFile) list(word func(i int, c loadedColumn) string) string {
	words := make([]string, len(o.columns))
	for i, c := range o.columns {
		words[i] = word(i, c)
	}
	return strings.Join(words, ", ")
}

func (o writtenFile) columnDefinitions() string {
	return o.list(func(_ int, c loadedColumn) string {
		return c.quoted + " " + c.sql + onlyIf(c.required, " NOT NULL")
	})
}

// createTable has no semicolon, so that options can follow.
func (o writtenFile) createTable() string {
	var keys strings.Builder
	for _, k := range o.keys {
		keys.WriteString(cmp.Or(onlyIf(k.primary, ", PRIMARY KEY "), ", UNIQUE ") + o.keyColumns(k))
	}
	return fmt.Sprintf("CREATE TABLE %s (%s%s)%s", o.table, o.columnDefinitions(), &keys, o.tableOptions)
}

// plainCreate is the create of most loaders.
func plainCreate(o writtenFile) string { return o.createTable() + ";\n" }

func onlyIf(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// refuseInPath returns an error if the path holds any of the parts.
func (o writtenFile) refuseInPath(parts ...string) error {
	for _, part := range parts {
		if strings.Contains(o.path, part) {
			return record.WithHint(fmt.Errorf("its statement cannot name a path that holds %s, as %s does", part, o.path), "write to another path")
		}
	}
	return nil
}

// enclose quotes text as SQL does.
func enclose(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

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

// staged words a load that goes by way of a temporary table of text. fill loads that, and value words a column in terms of its text.
func (o writtenFile) staged(fill func(table string) string, value func(c loadedColumn, text string) string) string {
	table := "as_text" + onlyIf(strings.EqualFold(o.tableName, "as_text"), "_2")
	return fmt.Sprintf("CREATE TEMP TABLE %s (%s);\n", table, o.list(func(i int, _ loadedColumn) string { return fmt.Sprintf("c%d text", i+1) })) + fill(table) +
		fmt.Sprintf("INSERT INTO %s\n  SELECT %s\n  FROM %s;\nDROP TABLE %[3]s;\n",
			o.table, o.list(func(i int, c loadedColumn) string { return value(c, fmt.Sprint("c", i+1)) }), table)
}

func (o writtenFile) converts() bool {
	return slices.ContainsFunc(o.columns, func(c loadedColumn) bool { return c.convert != nil })
}

func (c loadedColumn) converted(text string) string {
	if c.convert == nil {
		return text
	}
	return c.convert(text)
}
