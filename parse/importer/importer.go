// Package importer knows how other programs read flat files, and what is safe
// to write for them.
//
// [Lookup] and [LoadPackage] return an [Importer]. Its [Reader] yields what it
// would load from a file, and its [Plan] says how to write one that it loads rightly.
package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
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
	case isWide(f.Encoding) && i.can&anyUnicode == 0 && (i.can&wideCharacters == 0 || f.Encoding.String() != utf16LE):
		return nil, i.unloadable("it does not read %s", f.Encoding)
	case isWide(f.Encoding) != isWide(r.encoding):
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

// Assumptions lists what an SSIS package's conversions depend on, and it does not show.
func (i *Importer) Assumptions() (assumed []record.Hint) {
	has := func(test func(*conversion) bool) bool {
		return i.manager != nil && slices.ContainsFunc(i.manager.columns, func(col columnRules) bool { return col.conversion != nil && test(col.conversion) })
	}
	if has(func(c *conversion) bool { return c.nulls == nullsNotShown }) {
		assumed = append(assumed, record.Hintf("the package shows no one data flow for this file, so standard parse is assumed; if the flow retains nulls, add %v", record.OptRetainNulls))
	}
	if has(func(c *conversion) bool { return c.xsd == "decimal" || c.xsd == "float" || c.xsd == "double" }) && i.manager.localeID == 0 {
		assumed = append(assumed, record.Hintf("the package names no locale, so a decimal point is assumed"))
	}
	if i.sheet != nil {
		assumed = append(assumed, record.Hintf("the regional settings of the United States are assumed; others split rows, and read numbers and dates, otherwise"))
	}
	return assumed
}
