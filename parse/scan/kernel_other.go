//go:build !amd64 || purego

package scan

import "github.com/flatiron/flatiron/parse/record"

func positionBlocks(dst []uint32, m Mask, base uint32) int { return positionsPortable(dst, m, base) }

func splice(dst, text []byte, edits []uint32, escapes Mask, pieces *[512]piece) (written, read int) {
	return splicePortable(dst, text, edits, escapes, pieces)
}

func expand(dst, text []byte, low, high Mask, table *expansions) int {
	return expandPortable(dst, text, low, high, table)
}

func expandPays(int, int) bool { return false }

func formatShort(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int) {
	return formatPortable(w, dst, fields, column)
}
