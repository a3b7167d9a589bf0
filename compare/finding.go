// Package compare sets two readings side by side and reports where they differ.
//
// [Audit] compares a file with what an importer would load from it, and [Against]
// with another file. [Check] lists what is wrong with one. All return a [Summary], and can pass each finding to a
// [Report]: text, JSON or HTML. A [Tally] does the same for readers that are already open.
package compare

import (
	"bytes"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
)

// A Mark is what is known of a damaged record before its [Finding] is built.
type Mark struct {
	// Record counts the records before this one.
	Record int64
	// Column is the index in [Summary.Columns] of the causing cell, or -1 if no one cell is the cause.
	Column int
	Cause  Cause
	// Silent is false if the importer would fail, or if that is Unknown.
	Silent bool
	// Unknown says that no source tells what the importer does with the record.
	Unknown bool
	// Breach says that a value breaks the contract, whatever the importer then does. It is not Silent.
	Breach bool
}

// A Finding describes one damaged record. It is valid only during [Report.Add].
type Finding struct {
	Mark
	// Line is where the record begins, and AgainstLine is the matching line of the other file.
	Line, AgainstLine int64
	// Key is the record's value in the key column, if it has one.
	Key []byte
	// Problem says what the cells cannot: why a load fails, or where a record went.
	Problem string
	// Cells holds the whole record, damaged or not.
	Cells []Cell
	// CauseCell is the index in Cells of the causing cell, or -1.
	CauseCell int
	// Trigger is the text in the causing cell that sets the damage off, if any does.
	Trigger string
	// ExtraRows counts the further rows that the importer makes of the record.
	// Extra holds the first few.
	ExtraRows int
	Extra     [][][]byte
	// Fault is set by [Check], in place of the cells.
	Fault Fault
}

// A Fault shows where a problem lies.
type Fault struct {
	// Value is that of the finding's column, or else the text at fault, if there is any.
	Value []byte
	// Text is the record as the file has it, and Text[From:To] the part at fault.
	Text     []byte
	From, To int
	// Hints say what to try. Only a file's first finding of each cause has them.
	Hints []record.Hint
}

// A Cell is one column of a record in both readings. A nil value is NULL or absent.
type Cell struct {
	Column        string
	Expected, Got []byte
	Damaged       bool
	// index is the column's in [Summary.Columns].
	index int
}

// addCell adds a cell to the finding that is being built.
func (t *Tally) addCell(column int, expected, got []byte) *Cell {
	// Setting the fields in place is much quicker than copying a cell there.
	f := &t.finding
	f.Cells = slices.Grow(f.Cells, 1)[:len(f.Cells)+1]
	cell := &f.Cells[len(f.Cells)-1]
	cell.Column, cell.index = t.Columns[column].Name, column
	cell.Expected, cell.Got, cell.Damaged = expected, got, !bytes.Equal(expected, got)
	return cell
}

// valueAt returns nil for an absent field and, if nulls are told apart, for NULL.
func valueAt(b *record.Batch, fields []record.Field, column int, nulls bool) []byte {
	switch {
	case column < 0, column >= len(fields), nulls && fields[column].Flags&record.Null != 0:
		return nil
	case fields[column].Start == fields[column].End:
		return []byte{}
	}
	return b.Value(fields[column])
}

func joinProblems(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "; " + second
}
