//go:build !(amd64 || arm64) || purego

package scan

func equalBlocks(dst Mask, text []byte, c byte) { equalPortable(dst, text, c) }

func memberBlocks(dst Mask, text []byte, s *Set) { memberPortable(dst, text, s) }

func parity(dst, m Mask, carry uint64) uint64 { return parityPortable(dst, m, carry) }

func or(dst, a, b Mask) { orPortable(dst, a, b) }

func andNot(dst, a, b Mask) { andNotPortable(dst, a, b) }

func funnel(dst, a, b Mask, up int) { funnelPortable(dst, a, b, up) }

func searchBlocks(dst *[4]Mask, text []byte, s *search) (rare bool) {
	return searchPortable(dst, text, s)
}
