package scan

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"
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

func TestListKernelsWriteWhatTheirTwinsWriteAndNoMore(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(4, 4))
		for round := range 600 {
			const sentinel = 0xA5A5A5A5
			m, thinning := make(Mask, round%(positionWords+1)), random.IntN(9)
			for i := range m {
				m[i] = 1<<64 - 1
				for range thinning {
					m[i] &= random.Uint64()
				}
			}
			count, base := m.Count(), uint32(random.IntN(1<<20))*blockSize
			got, want := slices.Repeat([]uint32{sentinel}, count+blockSize+1), make([]uint32, count)
			positionsPortable(want, m, base)
			if n := positionBlocks(got, m, base); !slices.Equal(got[:n], want) || got[count+blockSize] != sentinel {
				t.Fatalf("positions of %x = %v, want %v", m, got, want)
			}

			positions := appendPositions(nil, m)
			got, before := slices.Repeat([]uint32{sentinel}, count+1), slices.Repeat([]uint32{sentinel}, len(m)+1)
			total := ranks(got, before, m, positions)
			for i := range want {
				want[i] = uint32(i + 1)
			}
			if int(total) != count || !slices.Equal(got, append(want, sentinel)) || before[len(m)] != sentinel {
				t.Fatalf("ranks in %x = %v of %d", m, got, total)
			}

			var steps, wantSteps [8]uint32
			if stride := 1 + random.IntN(20); count > stride+len(steps) {
				widest(&steps, positions, stride, (count-len(steps))/stride)
				if widestPortable(&wantSteps, positions, stride, (count-len(steps))/stride); steps != wantSteps {
					t.Fatalf("widest of %v by %d = %v, want %v", positions, stride, steps, wantSteps)
				}
			}
		}
	})
}

func TestSearchMarksWhatEqualDoes(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(5, 5))
		for size := range 600 {
			text := bytes.Repeat([]byte{byte(random.IntN(256))}, size)
			s := newSearch([4]byte{pick[byte](random, '"', 0, 0xFF), ',', pick[byte](random, '\n', '~'), '\r'})
			for range min(size, random.IntN(6)) {
				text[random.IntN(size)] = pick(random, []byte("\",\n\r\xFF\xFE\x80"+rareBytes)...)
			}
			var masks [4]Mask
			for i := range masks {
				masks[i] = slices.Repeat(Mask{42}, blocks(size)+1)[:blocks(size)]
			}
			got, want := s.find(masks, text), found(0)
			for i, c := range s.chars {
				if !slices.Equal(masks[i][:blocks(size)+1], append(Equal(nil, text, c), 42)) {
					t.Fatalf("mask of %q in %q = %x", c, text, masks[i])
				}
				if !masks[i].Empty() {
					want |= 1 << i
				}
			}
			if bytes.ContainsAny(text, rareBytes) {
				want |= foundRare
			}
			if got != want {
				t.Fatalf("found %05b in %q, want %05b", got, text, want)
			}
		}
	})
}

// Each sequence is tried at both ends of a text, and where its vectors and pieces meet.
func TestValidUTF8AgreesWithTheStandardLibrary(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(6, 6))
		check := func(sequence ...byte) {
			size := pick(random, 32, 64, 100, 4096, 8192) + random.IntN(40)
			text := bytes.Repeat([]byte{'x'}, size)
			at := pick(random, 0, 32, 4096, size-32, size) + random.IntN(9) - 4
			copy(text[max(0, min(at, size-1)):], sequence)
			if got := validUTF8(text); got != utf8.Valid(text) {
				t.Fatalf("%x at %d of %d: valid is %v", sequence, at, size, got)
			}
		}
		edges := []byte{'x', 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC2, 0xE1}
		for first := 0x7F; first <= 0xFF; first++ {
			for _, second := range edges {
				for _, rest := range []string{"", "\x80", "\xBF\x80", "\x80\x80\x80", "x\x80", "é"} {
					for range 6 {
						check(append([]byte{byte(first), second}, rest...)...)
					}
				}
			}
		}
	})
}
