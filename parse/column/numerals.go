package column

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"strings"
)

// numeralSize is how many bytes [numerals.accept] looks at.
const numeralSize = 16

// numerals describes the short unsigned numbers that a column takes whatever their digits are.
// Counting the digits before and after the point then proves a value valid, with no branch for each byte.
type numerals struct {
	point byte
	// fraction is the most digits after the point.
	fraction int
	// wholes has a bit for each number of digits before the point. Bit 0 is for a lone zero.
	wholes uint32
}

// findNumerals tries the least and the greatest number of each shape. Bounds and
// limits on digits that take both also take all between.
func (c *Column) findNumerals() *numerals {
	f, point := c.Field, cmp.Or(c.Field.DecimalChar, ".")
	if !c.Type.Numeric() || f.Enum != nil || f.Categories != nil || len(point) > 1 {
		return nil
	}
	n, nines, scratch := &numerals{point: point[0]}, "", make([]byte, 0, 4*numeralSize)
	if c.Type == Number {
		n.fraction = min(numeralSize, *cmp.Or(f.FractionDigits, new(numeralSize)))
		nines = point + strings.Repeat("9", max(n.fraction, 0))
	}
	for whole := range numeralSize + 1 {
		least, greatest := "0", "0"+nines
		if whole > 0 {
			least, greatest = "1"+strings.Repeat("0", whole-1), strings.Repeat("9", whole)+nines
		}
		if c.checkPresent(scratch, []byte(least)) == nil && c.checkPresent(scratch, []byte(greatest)) == nil {
			n.wholes |= 1 << whole
		}
	}
	return n
}

// accept judges the first size bytes of text. What it does not accept may still be valid.
func (n *numerals) accept(text *[numeralSize]byte, size uint32) bool {
	others := (nonDigits(text[:8]) | nonDigits(text[8:])<<8) & (1<<size - 1)
	whole := bits.TrailingZeros32(others | 1<<size)
	if others != 0 {
		fraction := int(size) - whole - 1
		if others&(others-1) != 0 || text[whole%numeralSize] != n.point || fraction == 0 || fraction > n.fraction {
			return false
		}
	}
	if text[0] == '0' {
		return whole == 1 && n.wholes&1 != 0
	}
	return whole > 0 && n.wholes>>whole&1 != 0
}

// nonDigits has a bit for each of eight bytes that is no digit. A 9 after a byte that is not ASCII may count too.
func nonDigits(text []byte) uint32 {
	const each = 0x0101010101010101
	x := binary.LittleEndian.Uint64(text) ^ '0'*each
	return uint32((((x + (0x80-10)*each) | x) & (0x80 * each)) * 0x0002040810204081 >> 56)
}
