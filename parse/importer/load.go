package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// LoadOptions say where a written file will lie, and how it is to be loaded.
type LoadOptions struct {
	// Path is where the importer is to find the file. The default is data.csv.
	Path string
	// Table names the table, after its schema and a dot if it has one. The default comes from Path.
	Table string
	// Format is the form that the statements take.
	Format ScriptFormat
}

// A ScriptFormat is a form of the instructions that load a file.
type ScriptFormat uint8

const (
	// Statements are the bare statements or settings, to read or to paste.
	Statements ScriptFormat = iota
	// ClientScript is a file that the importer's own client runs as it is, and that stops at the first error.
	ClientScript
	// ConnectionManager is an SSIS .conmgr file. No SSIS has opened one.
	ConnectionManager
)

// checkEncoding refuses an encoding that the importer has no name for.
func (l *loader) checkEncoding(e scan.Encoding) error {
	if l == nil || l.encodings == nil || l.encodings[e.CodePage()] != "" {
		return nil
	}
	pages := strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(l.encodings))), "[]")
	return fmt.Errorf("it does not read %s, only the code pages %s", e, strings.ReplaceAll(pages, " ", ", "))
}

// describe settles all that the statements will say, or refuses what they could not.
func (l *loader) describe(f File, options LoadOptions) (*writtenFile, error) {
	f.Table.Sample = nil // a batch keeps this for each file
	o := &writtenFile{
		File: f, Dialect: f.Table.Dialect, path: cmp.Or(options.Path, "data.csv"),
		encodingName: l.encodings[f.Encoding.CodePage()], script: options.Format != Statements,
	}
	count := max(1, f.Table.Columns)
	switch {
	case l.mostColumns > 0 && count > l.mostColumns:
		return nil, fmt.Errorf("its tables have at most %d columns, and this one has %d", l.mostColumns, count)
	case slices.Contains(l.inexact, f.Encoding.CodePage()):
		return nil, record.WithHint(fmt.Errorf("it reads some characters of %s as others, or not at all", f.Encoding), "leave out %v", record.OptToEncoding)
	case !isPrintable(o.path) && (l.settings == nil || options.Format == ConnectionManager):
		return nil, record.WithHint(fmt.Errorf("the path %q holds a control character, or is not Unicode", o.path), "write to another path")
	}
	if err := l.nameTable(o, options.Table); err != nil {
		return nil, err
	}
	names, changes := l.columnNames.columnNames(f.Names, count)
	if l.settings == nil || options.Format == ConnectionManager {
		o.notes = append(o.notes, changes...)
	}
	for _, name := range names {
		o.columns = append(o.columns, loadedColumn{name: name, quoted: l.columnNames.quote(name), columnType: columnType{sql: l.types.text}})
	}
	if f.Contract != nil && l.types.declared() {
		o.declareColumns(&l.types)
	}
	if l.adapt != nil {
		l.adapt(o)
	}
	if l.check != nil {
		return o, l.check(o)
	}
	return o, nil
}

// nameTable respells a name that comes from the path, but refuses one that the user chose.
func (l *loader) nameTable(o *writtenFile, chosen string) error {
	parts := strings.Split(chosen, ".")
	switch {
	case chosen == "":
		parts = []string{l.tableNames.respell(tableFor(o.path), "")}
		if parts[0] != tableFor(o.path) && l.settings == nil {
			o.notef("the table is named %q, since it cannot be %q; %v names it", parts[0], tableFor(o.path), record.OptLoadTable)
		}
	case l.noSchemas:
		parts = []string{chosen}
	}
	o.tableName = parts[len(parts)-1]
	for i, part := range parts {
		if legal := l.tableNames.respell(part, ""); chosen != "" && (legal != part || part == "") {
			return record.WithHint(errors.New(record.Printable(fmt.Sprintf("a table or schema cannot be named %q", part))),
				"give %v another name, such as %q", record.OptLoadTable, cmp.Or(legal, "data"))
		}
		parts[i] = l.tableNames.quote(part)
	}
	o.table = strings.Join(parts, ".")
	return nil
}

var naiveLoader = &loader{settings: func(o writtenFile) string {
	return fmt.Sprintf("  Delimiter: %s\n  Qualifier: none (say so when you audit this file)\n  Line end: %s\n  Header rows: %d\n  Encoding: %s (code page %d)\n",
		dialect.Show(o.Delimiter), dialect.Show(o.Newline), o.headerRows(), o.Encoding, o.Encoding.CodePage())
}}
