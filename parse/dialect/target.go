package dialect

import (
	"fmt"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// Quoting says which fields a writer qualifies.
type Quoting uint8

const (
	// Keep qualifies the fields that were qualified, and others only when they must be.
	Keep Quoting = iota
	// Minimal qualifies only the fields that must be.
	Minimal
	// All qualifies every field except NULL.
	All
)

var quotingNames = [...]string{Keep: "keep", Minimal: "minimal", All: "all"}

func (q Quoting) String() string { return quotingNames[q] }

// ParseQuoting reads "keep", "minimal" or "all".
func ParseQuoting(name string) (Quoting, error) {
	for q, known := range quotingNames {
		if strings.EqualFold(name, known) {
			return Quoting(q), nil
		}
	}
	return 0, fmt.Errorf("unknown quoting %q: use keep, minimal or all", name)
}

// A Target is a dialect to write, with what its consumer can and cannot take.
// The zero value keeps everything about the input, and escapes by doubling.
type Target struct {
	Settings
	Quoting Quoting
	// Encoding is a name or a code page number. Empty keeps the input's encoding.
	Encoding string
	// BOM says whether to write a byte order mark. Nil keeps the input's choice or,
	// when the encoding changes, gives one to UTF-16 and UTF-32 only.
	BOM *bool
	// BareTable drops the lines outside the table, and ends every record with a line end.
	BareTable bool
	// OmitHeader drops the header row.
	OmitHeader bool
	// Preamble is text to write before the table.
	Preamble string
	// LineBreaks, if set, replaces each line break inside a value.
	LineBreaks *string
	// Forbidden lists the ASCII characters that no value may hold, even when qualified.
	Forbidden string
	// Reserved lists the values that mean something else unless they are qualified.
	Reserved []string
	// Admit, if set, vets each value, NULL included, as it is about to be written.
	// It must be safe for concurrent use.
	Admit func(cell Cell) error
	// IsNull, if set, decides which values are written as NULL, given whether they were read so. It must be safe for concurrent use.
	IsNull func(cell Cell) bool
	// AdmitsAll, if set, is a shortcut for a batch of records. It may return true only if Admit
	// passes each value as it was read, and IsNull changes none. Whoever replaces those must clear it.
	AdmitsAll func(*record.Batch) bool
	// Lengths, if set, is filled in as records are written.
	Lengths *Lengths
}

// A Cell is a value on its way to the output.
type Cell struct {
	Value []byte
	// Column counts from 0, among Columns.
	Column, Columns int
	// Header marks a column name.
	Header          bool
	Qualified, Null bool
	// EmptySoFar says that this value and all before it in the record are empty or NULL.
	EmptySoFar bool
}
