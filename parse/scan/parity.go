package scan

// Parity returns, in dst's storage, the mask of the bytes from each odd mark of
// m up to the next mark. For a mask of qualifiers, that is the qualified text.
func Parity(dst, m Mask) Mask {
	dst = dst.resized(len(m))
	parity(dst, m, 0)
	return dst
}
