package charset

import "golang.org/x/text/transform"

// Decode appends encoded bytes to dst as UTF-8, the way a careless program
// would: what is not valid becomes U+FFFD, and UTF-8 itself is not checked.
func (e Encoding) Decode(dst, encoded []byte) []byte {
	if e.IsUTF8() {
		return append(dst, encoded...)
	}
	dst, _, _ = transform.Append(e.codec.NewDecoder(), dst, encoded)
	return dst
}
