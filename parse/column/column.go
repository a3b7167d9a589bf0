// Package column says what a column may hold, and checks values against that.
// Contracts, schemas and importers' packages produce columns; checks and audits use them.
//
// Values are text. A type is checked, never applied.
package column

import (
	"bytes"
)

// A Column describes the values at one place in a record. The zero value takes
// any text. A copy can be constrained further without changing the original.
// Checks may run concurrently.
type Column struct {
	Name string
	Type Type
	// Members holds the column of a [List]'s items, or the alternatives of a [Union].
	Members []Column
	// Format is how the file writes a date or time. If it is nil, that is ISO 8601.
	Format *Format
	// Length is the most that a value may take.
	Length Length
	// Nullable lets a value be empty, even if the type or a constraint would not.
	Nullable bool

	// Field is the declaration of a column that comes from a [Contract]. It is for reading only.
	Field *Field

	// spelling is how the values of a Field are written.
	spelling    *spelling
	constraints []constraint
	// whitespace, if set, overrules that of the type.
	whitespace whitespace
}

// A Cause is the kind of rule that a value breaks.
type Cause string

// The causes of an [Error].
const (
	CauseType       Cause = "type"
	CauseLength     Cause = "length"
	CauseRequired   Cause = "required"
	CauseConstraint Cause = "constraint"
	CauseDuplicate  Cause = "duplicate"
)

// An Error says why a column does not take a value.
type Error struct {
	Cause Cause
	// Problem completes "the value ...".
	Problem string
}

func (e *Error) Error() string { return e.Problem }

// Check returns an [*Error] if the column does not take a value, as the file writes it.
// A valid value costs no allocation, unless the white space inside it must be normalized.
func (c *Column) Check(value []byte) (err error) {
	if c.spelling != nil {
		return c.checkField(value)
	}
	if c.Format == nil {
		return c.CheckISO(value)
	}
	iso := borrowScratch()
	defer scratchPool.Put(iso)
	if *iso, err = c.Format.ToISO(*iso, value); err != nil {
		return err
	}
	return c.CheckISO(*iso)
}

// CheckISO is [Column.Check] for a value that is in ISO 8601 if it is a date or time, as in XML.
func (c *Column) CheckISO(value []byte) error {
	if len(value) == 0 && c.Nullable {
		return nil
	}
	if b := c.violation(value); b.column != nil {
		if len(value) == 0 {
			return &Error{CauseRequired, b.problem()}
		}
		return &Error{b.cause, b.problem()}
	}
	return nil
}

// A violation is a broken rule, or nothing if it has no column. Its message is made
// only when needed, since a valid value of a union breaks the rules of other members.
type violation struct {
	cause      Cause
	column     *Column
	constraint *constraint
	inItem     bool
	// undecided says that the constraint could not be checked, and why.
	undecided error
}

func (b violation) problem() (text string) {
	switch {
	case b.undecided != nil:
		text = b.undecided.Error()
	case b.constraint != nil:
		text = b.constraint.problem
	case b.cause == CauseLength:
		text = "is longer than " + b.column.Length.String()
	default:
		text = "is not a valid " + b.column.Type.String()
	}
	if b.inItem {
		return "has an item that " + text
	}
	return text
}

// violation finds the first rule that a value breaks. Dates are in ISO 8601.
func (c *Column) violation(value []byte) violation {
	value = c.normalize(value)
	switch {
	case c.Type == List:
		for item := range bytes.FieldsFuncSeq(value, isSpace) {
			if b := c.Members[0].violation(item); b.column != nil {
				b.inItem = true
				return b
			}
		}
	case c.Type == Union && !c.anyMemberTakes(value), !c.Type.takes(value):
		return violation{cause: CauseType, column: c}
	}
	if !c.Length.Holds(value) {
		return violation{cause: CauseLength, column: c}
	}
	for i := range c.constraints {
		rule := &c.constraints[i]
		if met, err := rule.met(c, value); !met {
			return violation{cause: rule.cause, column: c, constraint: rule, undecided: err}
		}
	}
	return violation{}
}

func (c *Column) anyMemberTakes(value []byte) bool {
	for i := range c.Members {
		if c.Members[i].violation(value).column == nil {
			return true
		}
	}
	return false
}
