//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// These are the NEON twins of the mask kernels, which kernel_amd64.go describes.
// Every arm64 processor has NEON, but some lack its carry-less multiplication.

func equalBlocks(dst Mask, text []byte, c byte) { equalNEON(dst, text[:len(dst)*blockSize], c) }

func memberBlocks(dst Mask, text []byte, s *Set) { memberNEON(dst, text[:len(dst)*blockSize], s) }

func searchBlocks(dst *[4]Mask, text []byte, s *search) (rare bool) {
	for _, m := range dst {
		_ = m[:len(text)/blockSize]
	}
	return searchNEON(dst, text, s)
}

func parity(dst, m Mask, carry uint64) uint64 {
	if cpu.ARM64.HasPMULL {
		return parityPMULL(dst[:len(m)], m, carry)
	}
	return parityPortable(dst, m, carry)
}

// inVectors returns how many of dst's words the mask kernels take. Their twins take the rest.
func inVectors(dst Mask) int { return len(dst) &^ 3 }

func or(dst, a, b Mask) {
	n := inVectors(dst)
	orNEON(dst[:n], a[:n], b[:n])
	orPortable(dst[n:], a[n:], b[n:])
}

func andNot(dst, a, b Mask) {
	n := inVectors(dst)
	andNotNEON(dst[:n], a[:n], b[:n])
	andNotPortable(dst[n:], a[n:], b[n:])
}

func funnel(dst, a, b Mask, up int) {
	n := inVectors(dst)
	funnelNEON(dst[:n], a[:n], b[:n], up)
	funnelPortable(dst[n:], a[n:], b[n:], up)
}

//go:noescape
func equalNEON(dst Mask, text []byte, c byte)

//go:noescape
func memberNEON(dst Mask, text []byte, s *Set)

//go:noescape
func searchNEON(dst *[4]Mask, text []byte, s *search) (rare bool)

//go:noescape
func parityPMULL(dst, m Mask, carry uint64) uint64

//go:noescape
func orNEON(dst, a, b Mask)

//go:noescape
func andNotNEON(dst, a, b Mask)

//go:noescape
func funnelNEON(dst, a, b Mask, up int)
