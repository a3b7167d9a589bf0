// Package scan finds the records and fields in text, strictly.
//
// [Walker] is the grammar: a plain state machine that reads one record. [New]
// returns a scanner that proves whole stretches sound with bit masks, and
// leaves to the walker whatever the masks cannot prove.
package scan

import (
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// A Table is what is known about a file before its records are read.
type Table struct {
	Dialect Dialect
	Columns int
	// LineEnd is the line end that most records have.
	LineEnd string
	// Blocks says that the file has no line ends: those in its text come from [Blocks.Lines].
	Blocks bool
	// TrailingDelimiter says that records end in a delimiter that the header lacks.
	TrailingDelimiter bool
	// Padded says that the dialect trims because one space was found before every unqualified value but a record's first.
	Padded bool
	// Aligned says that the table is printed in columns, which the Dialect alone cannot read.
	Aligned bool
	// HeaderRejected says that the header could not be read, and was set aside.
	HeaderRejected bool
	// Comments begin the lines that are no part of the table.
	Comments Comments
	// Given holds the settings that the user chose. The rest were detected.
	Given dialect.Settings
	// Fits, if a contract has set it, says whether a value suits what is declared of a column, counted from 0.
	Fits func(column int, value []byte) Fit
	// Sample is whole lines from the start of the records, header aside.
	Sample []byte
}

// A Fit is what a contract makes of a value.
type Fit uint8

const (
	// Undeclared is any value of a column that takes all text.
	Undeclared Fit = iota
	// Valid is a value that has the column's type, pattern or one of its listed values.
	Valid
	// Invalid is one that has not.
	Invalid
)

// SoundSample reads the records of the sample that need no repair.
func (t Table) SoundSample() *record.Batch {
	b, walker := new(record.Batch), NewWalker(t.Dialect)
	b.Reset(t.Sample, t.Columns)
	for at := 0; at < len(t.Sample); {
		row, fault := walker.Record(b, at, true)
		if fault == nil {
			b.Rows = append(b.Rows, row)
			at = int(row.Next)
			continue
		}
		_, next := t.Dialect.CutLine(t.Sample[at:])
		at += next
	}
	return b
}

// A Scanner finds the sound records at the start of a text. It is not safe for concurrent use.
type Scanner interface {
	// Scan resets b to the sound records that text begins with, and takes none
	// that begins at or after limit. It may stop sooner. If it finds none, it
	// returns the fault of the first record, or nil if that needs more text.
	// The batch and the fault stay valid until the next Scan.
	Scan(b *record.Batch, text []byte, limit int, atEOF bool) *record.Fault
}

// A Repairer reads a record that a [Scanner] refused.
type Repairer interface {
	// Repair resets b to the one repaired record, with Raw set to
	// damage.Text[start:end] and Repairs saying what was done. Or it returns a
	// fault, with an offset in damage.Text, and the lines [start, end) to refuse.
	// Start is damage.At, or 0 if the record before is part of the result.
	Repair(b *record.Batch, damage Damage) (start, end int, fault *record.Fault)
}

// RepairWindow is how many bytes a repair sees past the damaged record's first line.
const RepairWindow = 32 << 10

// Damage is a refused record with its surroundings.
type Damage struct {
	// Text holds the sound record just before, if any, then the refused record
	// from At, then whole lines up to [RepairWindow].
	Text []byte
	At   int
	// AtEOF says that the file ends where Text does.
	AtEOF bool
	// Header says that the refused record is the header.
	Header bool
	// First says that neither a header nor a record comes before it.
	First bool
	// Fault is why the scanner refused it, with an offset in Text.
	Fault record.Fault
}
