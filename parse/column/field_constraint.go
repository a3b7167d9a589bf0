package column

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

func (c *Column) require(cause Cause, problem string, met func(value []byte) bool) {
	c.add(cause, problem, func(_ *Column, value []byte) (bool, error) { return met(value), nil })
}

func (c *Column) limitLength() *ContractError {
	least, most := c.Field.MinLength, c.Field.MaxLength
	if least > 0 {
		c.require(CauseLength, "is shorter than "+Length{Size: least}.String(), func(value []byte) bool {
			return len(value) >= utf8.UTFMax*least || utf8.RuneCount(value) >= least
		})
	}
	switch {
	case most == nil:
	case *most < max(least, 0):
		return faultAt("constraints.maxLength", "is less than minLength")
	case *most == 0: // which a Length takes for no limit
		c.require(CauseLength, "is not empty", func(value []byte) bool { return len(value) == 0 })
	default:
		c.Length.Size = *most
	}
	return nil
}

func (c *Column) limitDigits() *ContractError {
	total, fraction := c.Field.TotalDigits, c.Field.FractionDigits
	if fraction != nil {
		c.require(CauseConstraint, fmt.Sprintf("has more than %d digits after the decimal mark", *fraction), func(value []byte) bool {
			_, digits, _ := bytes.Cut(value, []byte{'.'})
			return len(digits) <= *fraction
		})
	}
	switch {
	case total == 0:
	case fraction == nil:
		c.require(CauseConstraint, fmt.Sprintf("has more than %d digits", total), func(value []byte) bool {
			n, finite := parseDecimal(value)
			return finite && len(n.whole)+len(n.fraction) <= total
		})
	case *fraction > total:
		return faultAt("flatiron.fractionDigits", "is more than totalDigits")
	default:
		c.require(CauseConstraint, fmt.Sprintf("has more than %d digits before the decimal mark", total-*fraction), func(value []byte) bool {
			n, finite := parseDecimal(value)
			return finite && len(n.whole) <= total-*fraction
		})
	}
	return nil
}

func (c *Column) limitPattern() *ContractError {
	if c.Field.Pattern == "" {
		return nil
	}
	p, err := newWholePattern(c.Field.Pattern)
	if err != nil {
		return faultAt("constraints.pattern", "%v", err)
	}
	c.spelling.pattern = p
	c.add(CauseConstraint, "does not match the pattern "+c.Field.Pattern, func(_ *Column, value []byte) (bool, error) { return p.matches(value) })
	return nil
}

func (c *Column) limitTo(path string, values []string) *ContractError {
	if values == nil {
		return nil
	}
	if len(values) == 0 {
		return faultAt(path, "allows no value at all")
	}
	allowed := make(map[string]bool, len(values))
	for _, text := range values {
		value, fault := c.constant(path, text)
		if fault != nil {
			return fault
		}
		allowed[string(value)] = true
	}
	c.require(CauseConstraint, notOneOf(values), func(value []byte) bool { return allowed[string(value)] })
	return nil
}

// bound refuses the values whose order against the limit is one of two.
func (c *Column) bound(name, text, problem string, refused, alsoRefused int) *ContractError {
	if text == "" {
		return nil
	}
	limit, fault := c.constant("constraints."+name, text)
	if fault != nil {
		return fault
	}
	compare := compareDates
	if c.Type.Numeric() {
		compare = compareNumbers
	}
	if string(limit) == notANumber {
		return faultAt("constraints."+name, "nothing compares with NaN")
	}
	c.require(CauseConstraint, problem+" "+text, func(value []byte) bool {
		order := compare(value, limit)
		return order != refused && order != alsoRefused && string(value) != notANumber
	})
	return nil
}

// constant returns the canonical form of a value that the contract itself holds.
func (c *Column) constant(path, text string) ([]byte, *ContractError) {
	if value, ok := c.spelling.read(nil, []byte(text)); ok {
		return value, nil
	}
	plain, _ := newSpelling(&Field{Type: c.Type}, nil)
	if value, ok := plain.read(nil, []byte(text)); ok {
		return value, nil
	}
	return nil, faultAt(path, "%q %s", text, c.spelling.problem)
}

func notOneOf(values []string) string {
	const shown = 8
	if len(values) > shown {
		values = append(slices.Clone(values[:shown]), "...")
	}
	return "is not one of " + strings.Join(values, ", ")
}
