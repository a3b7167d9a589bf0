package compare

import (
	"unicode/utf8"

	"github.com/flatiron/flatiron/parse/record"
)

// excerpt returns about limit bytes of a value as valid UTF-8, showing where it is cut.
func excerpt(value []byte, from, limit int) []byte {
	text := clip(value, from, limit)
	if !utf8.Valid(text) {
		text, _ = record.AppendPrintable(nil, text) // the diff would call all bad bytes equal
	}
	return text
}

// clip is excerpt for text that is only to be printed, and so need not be valid.
func clip(value []byte, from, limit int) []byte {
	from, to := runeStart(value, from), runeStart(value, from+limit)
	text := value[from:to]
	if from == 0 && to == len(value) {
		return text
	}
	cut := make([]byte, 0, len(text)+2*len(ellipsis))
	if from > 0 {
		cut = append(cut, ellipsis...)
	}
	if cut = append(cut, text...); to < len(value) {
		cut = append(cut, ellipsis...)
	}
	return cut
}

func runeStart(value []byte, at int) int {
	if at >= len(value) {
		return len(value)
	}
	for back := 1; back < utf8.UTFMax && at > 0 && !utf8.RuneStart(value[at]); back++ {
		at--
	}
	return at
}

// bracketed makes the blanks at a value's edges visible.
func bracketed(value []byte) string { return "[" + string(excerpt(value, 0, textValueBytes)) + "]" }
