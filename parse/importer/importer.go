// Package importer knows how other programs read flat files, and what is safe
// to write for them.
//
// [Lookup] and [LoadPackage] return an [Importer]. Its [Reader] yields what it
// would load from a file, and its [Plan] says how to write one that it loads rightly.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/scan"
)

// An Importer is a program that loads flat files.
type Importer struct {
	name string
	// footing says what its model rests on.
	footing string
	// can says which files it can be set up for, and reads how it then reads one.
	can   ability
	reads func(File) rules
	// safe is what to write for it, and loads words the settings or the statement that loads that.
	// An entry with no loads stands for no one program, so it takes any dialect and keeps the header.
	safe  func(File) dialect.Target
	loads *loader
	// admits, if set, returns any check that is needed for values that the dialect can hold but the importer would change.
	admits func(*model) func(dialect.Cell) error
	// recognizes, if set, reports whether a file begins as one that was written for it.
	recognizes func(sample []byte) bool
	// unmistakable says that no other file begins so.
	unmistakable bool
	// manager is set for an SSIS package.
	manager *manager
	// sheet is set for a spreadsheet.
	sheet *Sheet
}

// An ability is something that only some importers can be set to read.
type ability uint8

const (
	longDelimiters ability = 1 << iota
	// wideCharacters is little-endian UTF-16, and anyUnicode the other wide forms.
	wideCharacters
	anyUnicode
	widths
)

// A File is what the qualifier-aware reading knows about a file.
type File struct {
	Table scan.Table
	// Skip counts the lines above the table.
	Skip int
	// Header says that the table's first row names the columns.
	Header bool
	// HeaderGuessed says that the row may as well be data.
	HeaderGuessed bool
	// HeaderWanted has a [Plan] keep the header, even for an importer that is usually given none.
	HeaderWanted bool
	// Names, if known, are the columns' names.
	Names    []string
	Encoding scan.Encoding
	BOM      bool
	// Contract, if there is one, gives the table its types. Columns are what it declares of each of the Names.
	Contract *column.Contract
	Columns  []column.Column
	// planned says that a [Plan] writes the file, so that its statement sets the importer up.
	planned bool
	// holdsEndMark is set while the file is written, if its load depends on that: see [watchForEndMark].
	holdsEndMark *atomic.Bool
	// declaresDelimiter says that it begins with a sep= line.
	declaresDelimiter bool
}

func (f File) lineEnd() string { return cmp.Or(f.Table.Dialect.Newline, f.Table.LineEnd, "\n") }

func (f File) headerRows() int {
	if f.Header {
		return 1
	}
	return 0
}

// byteQuote is the file's qualifier if that is one byte, and otherwise the usual default.
func (f File) byteQuote() string {
	if quote := f.Table.Dialect.Quote; len(quote) == 1 {
		return quote
	}
	return `"`
}

// wide reports whether e is UTF-16 or UTF-32.
func wide(e scan.Encoding) bool { return !e.IsUTF8() && e.BOM() != "" }

// Names lists the importers that [Lookup] knows.
func Names() []string {
	var names []string
	for _, i := range entries {
		names = append(names, i.name)
	}
	return names
}

// Lookup finds an importer by its name, in any letter case.
func Lookup(name string) (*Importer, bool) {
	for _, i := range entries {
		if strings.EqualFold(name, i.name) {
			return i, true
		}
	}
	return nil, false
}

// Name is the name that [Lookup] takes, or that of a package's connection manager.
func (i *Importer) Name() string { return i.name }

// Footing says in a few words what the importer's model rests on: runs of the real program, or its documentation.
func (i *Importer) Footing() string { return i.footing }

const (
	byDefinition    = "by definition"
	byDocumentation = "by its documentation"
)

// ErrUnloadable is wrapped by the error for a file that an importer cannot be set up to read.
var ErrUnloadable = errors.New("cannot load such a file")

func (i *Importer) unloadable(format string, args ...any) error {
	return fmt.Errorf("%s %w: %w", i.name, ErrUnloadable, fmt.Errorf(format, args...))
}

// Model returns the importer as it would be set up for f. Like all of package scan, the result is not a stable API.
func (i *Importer) Model(f File) (scan.Model, error) { return i.model(f) }

func (i *Importer) model(f File) (*model, error) {
	r := i.reads(f)
	if short := strings.Trim(r.delimiter, " "); len(short) == 1 && i.can&longDelimiters == 0 {
		r.delimiter = short // and the blanks beside it are loaded
	}
	if i.manager != nil {
		if err := i.manager.checkOrder(f.Names); err != nil {
			return nil, i.unloadable("%w", err)
		}
	}
	switch {
	case f.Table.Dialect.Positional() && i.can&widths == 0:
		return nil, i.unloadable("it has no fixed widths")
	case i.sheet != nil && f.Table.Columns > i.sheet.Columns:
		return nil, i.unloadable("a sheet holds %d columns, not %d", i.sheet.Columns, f.Table.Columns)
	case len(r.delimiter) > 1 && i.can&longDelimiters == 0:
		return nil, i.unloadable("its delimiter is one byte, which %s is not", dialect.Show(r.delimiter))
	case wide(f.Encoding) && i.can&anyUnicode == 0 && (i.can&wideCharacters == 0 || f.Encoding.String() != utf16LE):
		return nil, i.unloadable("it does not read %s", f.Encoding)
	case wide(f.Encoding) != wide(r.encoding):
		return nil, i.unloadable("it is set to %s, but the file is %s", r.encoding, f.Encoding)
	}
	if err := i.loads.checkEncoding(f.Encoding); err != nil {
		return nil, i.unloadable("%w", err)
	}
	if i.loads != nil && i.loads.encodings != nil && strings.HasPrefix(f.Encoding.String(), "windows-") {
		r.quirks = append(r.quirks, undefinedByte)
	}
	return newModel(r, f), nil
}

const utf16LE = "utf-16le"
