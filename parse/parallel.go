package parse

import (
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/flatiron/flatiron/parse/scan"
)

// To use several cores, the file is cut into chunks. A worker guesses where its
// chunk's first record begins, and from there prepares the sound records and
// repairs the damaged ones. Each piece of that work is used only if reading in
// order arrives at that very offset, and all else is read in order. So a wrong
// guess costs time and nothing else.

const (
	mostWorkers = 4
	// fewestChunks is the size of the smallest file worth sharing out.
	fewestChunks = 8
	// smallestChunk is as far as chunks shrink where damage fills them.
	smallestChunk = 32 << 10
)

// A workerPool hands out chunks and commits them in order.
type workerPool struct {
	drain *drain
	// text is the file from the start of its text.
	text io.ReaderAt
	tail tail
	// batcher was the reader's when the pool began, and so stands for its dialect.
	batcher *batcher
	// A chunk has at most largest bytes. Its last record may take overlap more.
	largest, overlap int64
	// end is where the chunks end.
	end         int64
	newRepairer func() scan.Repairer

	mutex sync.Mutex
	freed sync.Cond
	// The next chunk begins at next, and has size bytes.
	next, size int64
	// repairing says that the reader has needed a repair. Until then, a fault is likelier to be a wrong guess.
	repairing bool
	// Chunks [committed, started) are in the ring.
	ring               []chunk
	started, committed int
	committing         bool
	err                error
}

var errDialectChanged = errors.New("the dialect changed")

// readInParallel reads most of the rest of the file on several cores, if that can be done and pays.
func (d *drain) readInParallel(ctx context.Context) error {
	r := d.reader
	workers := min(runtime.GOMAXPROCS(0), mostWorkers)
	if r.file == nil || workers < 2 || r.options.OneCore || r.options.Raw || r.input.eof || r.rewriter != nil || !r.text.Encoding.IsUTF8() {
		return nil
	}
	text := r.file
	if bom := int64(len(r.text.Encoding.BOM())); r.text.BOM {
		text = io.NewSectionReader(text, bom, text.Size()-bom)
	}
	recordSize := r.input.offset / max(r.counts.Records+r.counts.Rejected, 1)
	size, overlap := min(usualBuffer, recordSize*scan.MaxFields*3/4/int64(max(r.table.Columns, 1))), 8*recordSize+1<<10
	// The end of the file is left to be read in order.
	end := text.Size() - overlap
	if (end-r.input.offset)/max(size, 1) < fewestChunks || overlap > size {
		return nil
	}
	r.input.detach(text)
	p := &workerPool{
		drain: d, text: text, tail: r.input.tail, batcher: r.batcher, largest: size, overlap: overlap, end: end,
		newRepairer: r.repairerSource(), next: r.input.offset, size: size, repairing: r.repairer != nil, ring: make([]chunk, workers+2),
	}
	if p.repairing {
		p.size = min(size, 2*smallestChunk)
	}
	p.freed.L = &p.mutex
	for i := range p.ring {
		p.addRun(&p.ring[i])
	}
	team := make([]worker, workers)
	for i := range team {
		team[i].spare = r.newBatcher()
	}

	var running sync.WaitGroup
	for i := range team[1:] {
		running.Go(func() { p.work(ctx, &team[1+i]) })
	}
	p.work(ctx, &team[0])
	running.Wait()
	return p.err
}

// repairerSource returns a function that makes repairers for the table as it is now, on any core.
func (r *Reader) repairerSource() func() scan.Repairer {
	table, repair := r.table, r.options.Repair
	if table.Fits != nil {
		table.Fits = r.contract.fits(&table.Dialect)
	}
	return func() scan.Repairer { return repair(table) }
}

func (p *workerPool) addRun(c *chunk) {
	c.runs = append(c.runs, preparedRun{batcher: p.drain.reader.newBatcher(), stage: p.drain.newStage()})
}

// work prepares chunks. Whoever finds the oldest one ready commits it, so that
// no core waits for another.
func (p *workerPool) work(ctx context.Context, w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.err == nil && p.next+p.size <= p.end {
		if p.started-p.committed == len(p.ring) {
			p.freed.Wait()
			continue
		}
		c := &p.ring[p.started%len(p.ring)]
		c.start, c.end = p.next, p.next+p.size
		if p.next, p.started = c.end, p.started+1; p.repairing {
			w.newRepairer = p.newRepairer
		}
		p.mutex.Unlock()
		p.prepare(c, w)
		p.mutex.Lock()
		c.ready = true
		p.resize(c)

		for c = &p.ring[p.committed%len(p.ring)]; c.ready && !p.committing && p.err == nil; c = &p.ring[p.committed%len(p.ring)] {
			p.committing = true
			p.mutex.Unlock()
			err := p.commit(ctx, c)
			p.mutex.Lock()
			p.err, p.committing, c.ready = err, false, false
			p.repairing = p.repairing || p.drain.reader.repairer != nil
			p.committed++
			p.freed.Broadcast()
		}
	}
}

// resize makes the next chunks about as large as there is room for, to judge by c.
func (p *workerPool) resize(c *chunk) {
	switch size := c.end - c.start; {
	case c.full && (c.prepared == mostRuns || c.repairBytes > mostRepairBytes):
		p.size = min(p.size, max(size*3/4, smallestChunk))
	case c.prepared <= mostRuns/2 && c.repairBytes <= mostRepairBytes/2:
		p.size = min(p.largest, p.size*5/4)
	}
}

// prepare reads a chunk, and has the worker begin at its first line.
func (p *workerPool) prepare(c *chunk, w *worker) {
	c.prepared, c.repairs, c.repairBytes, c.full = 0, c.repairs[:0], 0, false
	d := &p.batcher.dialect
	// Looking back finds a line that begins exactly at the start.
	from, beyond := c.start-int64(len(d.LineBreak())), p.overlap
	if w.newRepairer != nil {
		beyond += scan.RepairWindow
	}
	c.buffer = slices.Grow(c.buffer[:0], int(p.largest+beyond)+spare)[:c.end-c.start+beyond]
	// An error is met again, and reported, when this text is read in order.
	n, _ := p.text.ReadAt(c.buffer, from)
	c.buffer = c.buffer[:p.tail.begins(c.buffer[:n], false)]
	_, first := d.CutLine(c.buffer)
	c.text, c.start = c.buffer[first:], from+int64(first)
	w.prepare(c)
}

// commit reads to the end of a chunk in order, and takes from it what it can.
func (p *workerPool) commit(ctx context.Context, c *chunk) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r := p.drain.reader
	r.earlyRepairs = c.repairs
	r.input.borrow(c.text, c.start)
	for i := range c.prepared {
		if err := p.commitRun(ctx, &c.runs[i]); err != nil {
			return err
		}
	}
	if err := p.drain.advance(ctx, c.end); err != nil {
		return err
	}
	// After an error the chunk is not used again, so the reader may keep it.
	r.earlyRepairs = nil
	r.input.giveBack()
	if r.batcher != p.batcher {
		return errDialectChanged
	}
	// Stages can be made only here, and a file that needs one run a chunk pays for no more.
	if c.full && c.prepared == len(c.runs) {
		for range min(len(c.runs), mostRuns-len(c.runs)) {
			p.addRun(c)
		}
	}
	return nil
}

func (p *workerPool) commitRun(ctx context.Context, run *preparedRun) error {
	r, l := p.drain.reader, run.batcher
	if err := p.drain.advance(ctx, run.start); err != nil {
		return err
	}
	prepared := l.batch.Len()
	if r.input.offset != run.start || r.batcher != p.batcher || r.framing.wary || !l.admit() {
		return nil
	}
	if l.batch.Len() < prepared {
		run.stage.Prepare(&l.batch)
	}
	if l.damaged > 0 {
		r.scanSize = 0 // one record is left before the damage
	}
	return run.stage.Commit(r.passAdmitted(l))
}
