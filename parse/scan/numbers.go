package scan

// Numbers finds the digits of a text that stand apart from a word, unlike those of address2.
type Numbers struct{ starts, words, shifted Mask }

var digitBytes, wordBytes = func() (digits, words Set) {
	digits.Add("0123456789")
	words.Add("0123456789_ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
	return digits, words
}()

// Find marks where each number of a text begins. The text is not empty.
func (n *Numbers) Find(text []byte) {
	n.starts, n.words = digitBytes.Find(n.starts, text), wordBytes.Find(n.words, text)
	n.shifted = n.shifted.resized(len(n.words))
	andNot(n.starts, n.starts, shift(n.shifted, n.words, 1, new(uint64)))
	n.starts = append(n.starts, 0, 0)
}

// Early reports whether a number begins in [start, end), within 63 bytes of start.
func (n *Numbers) Early(start, end uint32) bool {
	return n.starts.from(uint(start))<<1<<(^min(end-start, blockSize-1)%blockSize) != 0
}
