package parse

import (
	"bytes"
	"context"
	"io"

	"github.com/flatiron/flatiron/parse/internal/detect"
	"github.com/flatiron/flatiron/parse/record"
)

// A tableText is the text of one table of several, on its way to that table's [Reader].
type tableText struct {
	set *tableSet
	// about follows the name where tables are listed.
	name, about string
	options     Options
	// framed says that the text may still hold lines that are no records.
	framed bool

	unread bytes.Buffer
	ended  bool
	// wait is called when the text has run out. Ctx is that of the reader's current call.
	wait func() (more bool, err error)
	ctx  context.Context

	// size and line are where the next text goes.
	size, line int64
	lineBreak  string
	// gaps and origins run in step, from the text that is being read on.
	gaps    record.Gaps
	origins []origin
}

// An origin is what is known of a piece of a table's text, besides its line.
type origin struct {
	// text is how it stood in the file, if that differs and may be rejected.
	text []byte
	// parentLine is where the record around it begins, or 0.
	parentLine int64
}

func (t *tableText) append(text []byte, line int64, from origin) {
	if last := len(t.gaps) - 1; last < 0 || t.gaps[last].Lines != line-t.line || from.text != nil || from.parentLine != t.origins[last].parentLine {
		t.gaps, t.origins = append(t.gaps, record.Gap{Offset: t.size, Lines: line - t.line}), append(t.origins, from)
	}
	t.unread.Write(text)
	t.size, t.line = t.size+int64(len(text)), t.line+int64(bytes.Count(text, []byte(t.lineBreak)))
}

func (t *tableText) Read(p []byte) (int, error) {
	for t.unread.Len() == 0 {
		if more, err := t.wait(); err != nil {
			return 0, err
		} else if !more {
			return 0, io.EOF
		}
	}
	return t.unread.Read(p)
}

// bufferSize is how much text a table's reader takes at a time. Its masks, fields and output need
// several times as much, so tables that are read side by side share one allowance. T is nil for a lone table.
func (t *tableText) bufferSize() int {
	if t == nil {
		return usualBuffer
	}
	return min(max(usualBuffer/max(t.set.reading, 1), firstBuffer), usualBuffer)
}

// release forgets where the text before an offset came from.
func (t *tableText) release(offset int64) {
	first := max(t.gaps.Find(offset), 0)
	t.gaps, t.origins = t.gaps[first:], t.origins[first:]
}

func (t *tableText) discard() {
	t.unread, t.gaps, t.origins = bytes.Buffer{}, nil, nil
}

// original returns the text at an offset as it stood in the file.
func (t *tableText) original(text []byte, offset int64) (original []byte) {
	for i := max(t.gaps.Find(offset), 0); i < len(t.gaps) && t.gaps[i].Offset < offset+int64(len(text)); i++ {
		original = append(original, t.origins[i].text...)
	}
	if original == nil {
		return text
	}
	return original
}

func (t *tableText) open(ctx context.Context) (*Reader, error) {
	t.ctx = ctx
	r := &Reader{options: t.options, text: t.set.file.text, blocks: t.set.file.blocks, line: 1, oneOf: t}
	r.onRefusal = r.rejectRow
	if err := r.sample(t); err != nil {
		return nil, err
	}
	if err := r.detect(); err != nil {
		return nil, err
	}
	if r.detected.Tagged = nil; t.set.options.Schema == nil {
		r.table.Given = t.set.options.Settings
		t.explain(r.detected.Evidence)
	}
	if err := r.readTop(ctx); err != nil {
		return nil, err
	}
	if !t.framed && r.framing.frame != nil {
		r.framing, r.batcher.filter.frame = framing{}, nil
	}
	return r, r.addLineNumbers()
}

// explain credits the file, and not the caller, with the settings that were found in it.
func (t *tableText) explain(evidence []detect.Evidence) {
	for i, e := range evidence {
		switch given := t.set.options; {
		case e.Basis != detect.Chosen || e.Setting == record.OptSkip:
		case e.Setting == record.OptHeader && given.Header == nil && len(given.Fields) == 0:
			evidence[i].Basis, evidence[i].Reason = detect.Shown, record.Hintf("as the table stands among the others")
		case e.Setting != record.OptHeader:
			evidence[i] = t.set.file.detected.Why(e.Setting)
		}
	}
}

// beforeRead returns the next refusal that belongs to no table, once the reader has come to its line.
func (t *tableText) beforeRead(ctx context.Context, r *Reader) *record.Batch {
	t.ctx = ctx
	t.release(r.input.offset)
	s := t.set
	if len(s.refused) == 0 || len(r.input.unread()) > 0 && s.refused[0].Line > r.line+t.gaps.Lines(r.input.offset) {
		return nil
	}
	b := s.refused[0]
	s.refused, s.refusedBytes = s.refused[1:], s.refusedBytes-len(b.Raw)-refusalSize
	return b
}
