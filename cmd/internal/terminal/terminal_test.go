package terminal

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestGuardWhereverWritesAreCut(t *testing.T) {
	const text = "é\t東😀\r\n\x1b[2J\rb\u009b\xff\n\r\r\n\xe6\x9d"
	const want = "é\t東😀\r\n" + `\x1b[2J\rb\u009b\xff` + "\n" + `\r` + "\r\n" + `\xe6\x9d`
	for size := 1; size <= len(text); size++ {
		var shown strings.Builder
		guard := NewGuard(&shown)
		for piece := range slices.Chunk([]byte(text), size) {
			if _, err := guard.Write(piece); err != nil {
				t.Fatal(err)
			}
		}
		if guard.Close(); shown.String() != want {
			t.Errorf("in pieces of %d: got %q, want %q", size, shown.String(), want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		done, total int64
		want        string
	}{
		{50e6, 200e6, "[######                  ]  25%  25.0 MB/s  6s left"},
		{210e6, 200e6, "[########################] 100%  105.0 MB/s  0s left"},
		{50e6, 0, "50.0 MB  25.0 MB/s"},
		{0, 200e6, "0.0 MB  0.0 MB/s"},
	} {
		if got := describe(c.done, c.total, 2*time.Second); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
