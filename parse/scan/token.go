package scan

import "math/bits"

// A tokenFinder marks where a token of any length begins, step by step through a text.
type tokenFinder struct {
	token string
	// overlaps says that one match can begin inside another, as in ### for ##.
	overlaps bool
	// free is where the last match ended.
	free    int
	scratch Mask
}

func newTokenFinder(token string) tokenFinder {
	f := tokenFinder{token: token}
	for n := 1; n < len(token); n++ {
		f.overlaps = f.overlaps || token[:n] == token[len(token)-n:]
	}
	return f
}

// lead returns the token's first byte, or else any.
func (f *tokenFinder) lead() byte { return (f.token + "\n")[0] }

// find fills dst with the matches that begin in text[from:to], leftmost first.
func (f *tokenFinder) find(dst Mask, text []byte, from, to int) {
	if f.token != "" {
		Equal(dst, text[from:to], f.token[0])
	}
	f.narrow(dst, text, from, to)
}

// narrow is find, for a mask that has the token's first byte marked.
func (f *tokenFinder) narrow(dst Mask, text []byte, from, to int) {
	if f.token == "" {
		clear(dst)
		return
	}
	for n := 1; n < len(f.token); n++ {
		f.scratch = Equal(f.scratch, text[min(from+n, len(text)):min(to+n, len(text))], f.token[n])
		for i, word := range f.scratch {
			dst[i] &= word
		}
		clear(dst[len(f.scratch):])
	}
	if f.overlaps {
		f.dropOverlaps(dst, from)
	}
}

func (f *tokenFinder) dropOverlaps(m Mask, from int) {
	if from == 0 {
		f.free = 0
	}
	size := len(f.token)
	for i, word := range m {
		base := from + i*blockSize
		word &^= 1<<max(0, f.free-base) - 1
		var covered uint64
		for n := 1; n < size; n++ {
			covered |= word << n
		}
		for rest := word; word&covered != 0 && rest != 0; rest &= word & (rest - 1) {
			word &^= (1<<size - 2) << bits.TrailingZeros64(rest)
		}
		if m[i] = word; word != 0 {
			f.free = base + bits.Len64(word) - 1 + size
		}
	}
}

// LongQuotes returns the long qualifiers that are detected unasked, the most
// usual first. Each holds a tilde, so text without one holds none.
func LongQuotes() []string { return []string{"|~|", "~|~", "^~^", "~^~", "#~#"} }
