package scan

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Random words stand on both sides of each result, so a store out of bounds is a difference too.
func TestMaskKernelsWriteWhatTheirTwinsWriteAndNoMore(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		source := rand.NewChaCha8([32]byte{})
		random := rand.New(source)
		randomMask := func(words int) (m Mask) {
			for range words {
				m = append(m, random.Uint64())
			}
			return m
		}
		for round := range 4 * blockSize {
			const margin = 8
			words, c, up, carry := round%19, byte(round), round%(blockSize+1), -uint64(round%2)
			a, b, text := randomMask(words), randomMask(words), make([]byte, round+words*blockSize)[round:]
			var set Set
			_, _ = source.Read(text)
			_, _ = source.Read(set[:])
			var gotCarry, wantCarry uint64
			for name, pair := range map[string][2]func(Mask){
				"equal":  {func(m Mask) { equalBlocks(m, text, c) }, func(m Mask) { equalPortable(m, text, c) }},
				"member": {func(m Mask) { memberBlocks(m, text, &set) }, func(m Mask) { memberPortable(m, text, &set) }},
				"parity": {func(m Mask) { gotCarry = parity(m, a, carry) }, func(m Mask) { wantCarry = parityPortable(m, a, carry) }},
				"or":     {func(m Mask) { or(m, m, b) }, func(m Mask) { orPortable(m, m, b) }},
				"andNot": {func(m Mask) { andNot(m, a, m) }, func(m Mask) { andNotPortable(m, a, m) }},
				"funnel": {func(m Mask) { funnel(m, a, b, up) }, func(m Mask) { funnelPortable(m, a, b, up) }},
			} {
				got := randomMask(words + 2*margin)
				want := slices.Clone(got)
				pair[0](got[margin:][:words])
				pair[1](want[margin:][:words])
				if !slices.Equal(got, want) || gotCarry != wantCarry {
					t.Fatalf("%s of %d words = %x and carry %x, want %x and %x", name, words, got, gotCarry, want, wantCarry)
				}
			}
		}
	})
}
