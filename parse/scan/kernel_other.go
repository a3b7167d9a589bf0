//go:build !amd64 || purego

package scan

import (
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
)

func positionBlocks(dst []uint32, m Mask, base uint32) int { return positionsPortable(dst, m, base) }

func ranks(dst, before []uint32, m Mask, positions []uint32) uint32 {
	return ranksPortable(dst, before, m, positions)
}

func widest(dst *[8]uint32, positions []uint32, stride, count int) {
	widestPortable(dst, positions, stride, count)
}

func validUTF8(text []byte) bool { return utf8.Valid(text) }

func splice(dst, text []byte, edits, escapes Mask, pieces *[512]piece) (written int) {
	return splicePortable(dst, text, edits, escapes, pieces)
}

func expand(dst, text []byte, low, high Mask, table *expansions) int {
	return expandPortable(dst, text, low, high, table)
}

func expandPays(int, int) bool { return false }

func formatShort(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int) {
	return formatPortable(w, dst, fields, column)
}
