package column

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"
)

// Missing reports whether a value stands for no value.
func (c *Column) Missing(value []byte) bool {
	if c.spelling == nil {
		return len(value) == 0
	}
	return containsWord(c.spelling.missing, value)
}

// Canonical appends a value of a [Field] in the one form that all equal values share:
// a decimal with no exponent or needless zero, or NaN, INF or -INF; ISO 8601, in UTC
// with a Z if the value has a zone; true or false. Other text is appended as it is.
// It returns an [*Error] if the value is not of the column's type.
func (c *Column) Canonical(dst, value []byte) ([]byte, error) {
	if c.spelling == nil {
		return append(dst, value...), nil
	}
	canonical, ok := c.spelling.read(dst[len(dst):], value)
	if !ok {
		return dst, &Error{CauseType, c.spelling.problem}
	}
	return append(dst, canonical...), nil
}

func (c *Column) checkField(value []byte) error {
	if c.Missing(value) {
		return c.checkMissing()
	}
	scratch := borrowScratch()
	defer scratchPool.Put(scratch)
	return c.checkPresent(*scratch, value)
}

func (c *Column) checkMissing() error {
	if c.Nullable {
		return nil
	}
	return &Error{CauseRequired, "is missing, but one is required"}
}

// borrowScratch returns space for the canonical form of any value but a very long number.
func borrowScratch() *[]byte {
	scratch := scratchPool.Get().(*[]byte)
	*scratch = slices.Grow((*scratch)[:0], 128)
	return scratch
}

func (c *Column) checkPresent(scratch, value []byte) error {
	canonical, ok := c.spelling.read(scratch, value)
	if !ok {
		return &Error{CauseType, c.spelling.problem}
	}
	if c.Length.Size > 0 && !c.Length.Holds(value) {
		return &Error{CauseLength, fmt.Sprintf("has %d characters, and the limit is %d", utf8.RuneCount(value), c.Length.Size)}
	}
	for i := range c.constraints {
		rule := &c.constraints[i]
		if met, err := rule.met(c, canonical); err != nil {
			return err
		} else if !met {
			return &Error{rule.cause, rule.problem}
		}
	}
	return nil
}

var scratchPool = sync.Pool{New: func() any { return new([]byte) }}
