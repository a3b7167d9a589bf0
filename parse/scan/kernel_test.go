package scan

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKernelsMatchTheirDefinitions(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 1))
		for size := range 400 {
			text, spread := make([]byte, size), 1+random.IntN(256)
			for i := range text {
				text[i] = byte(random.IntN(spread) * 37)
			}
			members := []byte{0, byte(random.IntN(256)), byte(random.IntN(256)), 37 * 4}
			var set Set
			set.Add(string(members))

			var equal, member, odd []uint32
			for i, c := range text {
				if c == 0 {
					equal = append(equal, uint32(i))
				}
				if bytes.IndexByte(members, c) >= 0 {
					member = append(member, uint32(i))
				}
				if len(equal)%2 == 1 {
					odd = append(odd, uint32(i))
				}
			}
			zeros := Equal(nil, text, 0)
			inside := make(Mask, len(zeros))
			parity(inside, zeros, 0)
			gotOdd := slices.DeleteFunc(appendPositions(nil, inside), func(at uint32) bool { return int(at) >= size })
			for name, pair := range map[string][2][]uint32{
				"equal":  {appendPositions(nil, zeros), equal},
				"member": {appendPositions(nil, set.Find(nil, text)), member},
				"parity": {gotOdd, odd},
			} {
				if !slices.Equal(pair[0], pair[1]) {
					t.Fatalf("%s of %q = %v, want %v", name, text, pair[0], pair[1])
				}
			}
		}
	})
}

func TestExpandReplacesEachByteByItsCode(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(2, 2))
		for range 100 {
			replacements := [3]string{"|~|~"[:random.IntN(5)], "ab"[:random.IntN(3)], "\x00\xFFyz"[:random.IntN(5)]}
			var low, high Mask
			var text, want []byte
			for range random.IntN(4) {
				low, high = append(low, random.Uint64()), append(high, random.Uint64()&random.Uint64())
			}
			for at := range uint32(len(low) * blockSize) {
				text = append(text, byte(random.IntN(256)))
				if code := low.bit(at) | high.bit(at)<<1; code > 0 {
					want = append(want, replacements[code-1]...)
				} else {
					want = append(want, text[at])
				}
			}
			dst := make([]byte, len(want)+2*overrun)
			written := expand(dst, text, low, high, newExpansions(replacements))
			if !bytes.Equal(dst[:written], want) || len(bytes.Trim(dst[written+overrun:], "\x00")) > 0 {
				t.Fatalf("got %q, want %q", dst, want)
			}
		}
	})
}

func TestSpliceReplacesEachEditByItsPiece(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 3))
		var pieces [512]piece
		for i := range pieces {
			pieces[i] = newPiece("ABCDEFGHIJKLMN"[:random.IntN(MaxPiece+1)], 1+random.IntN(pick(random, 2, MaxPiece)))
		}
		for size := range 500 {
			text := make([]byte, size, size+overrun)
			for i := range text {
				text[i] = byte(random.IntN(256))
			}
			edits, escapes, gap := make(Mask, blocks(size)), make(Mask, blocks(size)), pick(random, 2, 20, 200)
			var want []byte
			for at := 0; at < size; {
				escape := random.IntN(2)
				if p := &pieces[escape<<8|int(text[:size+1][at+escape])]; random.IntN(gap) == 0 && at+int(p.skip) <= size {
					edits.set(uint32(at))
					escapes[at/blockSize] |= uint64(escape) << (at % blockSize)
					want, at = p.appendTo(want), at+int(p.skip)
				} else {
					want, at = append(want, text[at]), at+1
				}
			}
			dst := bytes.Repeat([]byte{0xA5}, len(want)+2*overrun)
			written := splice(dst, text, edits, escapes, &pieces)
			if !bytes.Equal(dst[:written], want) || bytes.Count(dst[written+overrun:], []byte{0xA5}) != overrun {
				t.Fatalf("got %q, want %q", dst, want)
			}
		}
	})
}
