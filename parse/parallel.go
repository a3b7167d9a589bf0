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
	// fewestChunks is how many chunks a file must have to be worth sharing out.
	fewestChunks = 8
	// smallestChunk is as far as chunks shrink where damage fills them.
	smallestChunk = 32 << 10
	// Each worker has two chunks. Beyond one run each, all the chunks have laterRuns between them.
	laterRuns = 12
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
	// mostRuns is how many stretches of sound records a chunk may prepare.
	mostRuns int
	// end is where the chunks end.
	end         int64
	newRepairer func() scan.Repairer

	mutex sync.Mutex
	freed sync.Cond
	// The next chunk begins at next, and has size bytes.
	next, size int64
	// repairing says that the reader has needed a repair. Until then, a fault is likelier to be a wrong guess.
	repairing bool
	// queue holds the chunks that have been handed out and not committed, in file order.
	queue      []*chunk
	committing bool
	err        error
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
		drain: d, text: text, tail: r.input.tail, batcher: r.batcher, largest: size, overlap: overlap, end: end, mostRuns: 1 + laterRuns/(2*workers),
		newRepairer: r.repairerSource(), next: r.input.offset, size: size, repairing: r.repairer != nil,
	}
	if p.repairing {
		p.size = min(size, 2*smallestChunk)
	}
	p.freed.L = &p.mutex
	team := make([]worker, workers)
	for i := range team {
		team[i] = worker{chunks: []*chunk{{}, {}}}
		for _, c := range team[i].chunks {
			p.addRun(c)
		}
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

// work prepares chunks and commits them. It takes its own where it can, since they are
// in its core's cache, and commits another's rather than wait.
func (p *workerPool) work(ctx context.Context, w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for p.err == nil {
		more := p.next+p.size <= p.end
		free := slices.IndexFunc(w.chunks, func(c *chunk) bool { return !slices.Contains(p.queue, c) })
		due := len(p.queue) > 0 && p.queue[0].ready && !p.committing
		switch {
		case due && (!more || free < 0 || slices.Contains(w.chunks, p.queue[0])):
			c := p.queue[0]
			p.committing = true
			p.mutex.Unlock()
			err := p.commit(ctx, c)
			p.mutex.Lock()
			p.err, p.committing, c.ready, p.queue = err, false, false, slices.Delete(p.queue, 0, 1)
			p.repairing = p.repairing || p.drain.reader.repairer != nil
			p.freed.Broadcast()
		case !more:
			return
		case free < 0:
			p.freed.Wait()
		default:
			c := w.chunks[free]
			c.start, c.end = p.next, p.next+p.size
			if p.next, p.queue = c.end, append(p.queue, c); p.repairing {
				w.newRepairer = p.newRepairer
			}
			p.mutex.Unlock()
			p.prepare(c, w)
			p.mutex.Lock()
			c.ready = true
			p.resize(c)
		}
	}
}

// resize makes the next chunks about as large as there is room for, to judge by c.
func (p *workerPool) resize(c *chunk) {
	switch size := c.end - c.start; {
	case c.full && c.prepared == p.mostRuns || c.repairBytes > mostRepairBytes:
		p.size = min(p.size, max(size*3/4, smallestChunk))
	case c.prepared <= p.mostRuns/2 && c.repairBytes <= mostRepairBytes/2:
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
	// Runs are added only once they are needed, and here, since no stage may be made during another commit.
	if c.full {
		for range min(len(c.runs), p.mostRuns-len(c.runs)) {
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
