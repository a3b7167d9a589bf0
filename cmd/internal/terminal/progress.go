package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

const (
	firstDraw = 500 * time.Millisecond
	redraw    = 200 * time.Millisecond
	barWidth  = 24
)

// A Progress is a writer of messages that can keep a bar below them.
type Progress struct {
	// Done counts the bytes read.
	Done atomic.Int64

	mu    sync.Mutex
	out   *os.File
	timer *time.Timer
	drawn int
}

// NewProgress returns a Progress that has no bar until Start.
func NewProgress(out *os.File) *Progress { return &Progress{out: out} }

// Start shows the bar on a terminal, once the work has proved long. A total of 0 is unknown.
func (p *Progress) Start(total int64) {
	if !Is(p.out) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	began := time.Now()
	p.timer = time.AfterFunc(firstDraw, func() { p.draw(describe(p.Done.Load(), total, time.Since(began))) })
}

// Stop removes the bar for good.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.timer = nil
}

func (p *Progress) Write(message []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	return p.out.Write(message)
}

func (p *Progress) draw(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	line = fmt.Sprintf("%-*s", p.drawn, line)
	if columns, _, err := term.GetSize(int(p.out.Fd())); err == nil && columns > 0 {
		line = line[:min(len(line), columns-1)]
	}
	_, _ = io.WriteString(p.out, "\r"+line)
	p.drawn = len(line)
	p.timer.Reset(redraw)
}

// erase uses blanks, which work on consoles that know no escape sequences.
func (p *Progress) erase() {
	if p.drawn > 0 {
		fmt.Fprintf(p.out, "\r%*s\r", p.drawn, "")
		p.drawn = 0
	}
}

func describe(done, total int64, elapsed time.Duration) string {
	rate := float64(done) / elapsed.Seconds()
	if total == 0 || done == 0 {
		return fmt.Sprintf("%.1f MB  %.1f MB/s", float64(done)/1e6, rate/1e6)
	}
	done = min(done, total)
	left := time.Duration(float64(total-done) / rate * float64(time.Second)).Round(time.Second)
	bar := strings.Repeat("#", int(barWidth*done/total))
	return fmt.Sprintf("[%-*s] %3d%%  %.1f MB/s  %v left", barWidth, bar, 100*done/total, rate/1e6, left)
}
