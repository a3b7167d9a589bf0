// Package importer knows how other programs read flat files, and what is safe
// to write for them.
package importer

import (
	"errors"
	"io"
	"strings"

	"github.com/flatiron/flatiron/parse/charset"
	"github.com/flatiron/flatiron/parse/scan"
)

// An Importer is a program that loads flat files.
type Importer struct {
	name string
}

// A File is what the qualifier-aware reading knows about a file.
type File struct {
	Table scan.Table
	// Skip counts the lines above the table.
	Skip int
	// Header says that the table's first row names the columns.
	Header   bool
	Encoding charset.Encoding
	BOM      bool
}

// Names lists the importers that [Lookup] knows.
func Names() []string { return []string{"naive"} }

// Lookup finds an importer by its name, in any letter case.
func Lookup(name string) (*Importer, bool) {
	if !strings.EqualFold(name, "naive") {
		return nil, false
	}
	return &Importer{name: "naive"}, true
}

// LoadPackage reads an SSIS package.
func LoadPackage(io.Reader, string) (*Importer, error) { return nil, errors.ErrUnsupported }

// Name is what messages call the importer.
func (i *Importer) Name() string { return i.name }

// Model returns the importer as it would be set up for f.
func (i *Importer) Model(f File) (*Model, error) { return &Model{file: f}, nil }
