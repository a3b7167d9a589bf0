package column

import (
	"fmt"
	"strings"
)

// A CellError is a value that breaks a contract.
type CellError struct {
	// Column is the column's name, and Index its place in the file's records, from 0.
	Column string
	Index  int
	// Line is where the value begins.
	Line  int64
	Value string
	Cause Cause
	// Problem completes "the value ...".
	Problem string
}

func (e CellError) Error() string {
	const shown = 60
	value := fmt.Sprintf("%.*q", shown, e.Value)
	if !(Length{Size: shown}).Holds([]byte(e.Value)) {
		value += "..."
	}
	return fmt.Sprintf("in the column %q, the value %s %s", e.Column, value, e.Problem)
}

// CellErrors lists every bad value of one record, in file order. It is the Err of that record's refusal.
type CellErrors []CellError

func (e CellErrors) Error() string {
	const shown = 5
	var parts []string
	for _, cell := range e[:min(shown, len(e))] {
		parts = append(parts, cell.Error())
	}
	if len(e) > shown {
		parts = append(parts, fmt.Sprintf("and %d more", len(e)-shown))
	}
	return strings.Join(parts, "; ")
}
