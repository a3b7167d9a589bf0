package parse

import (
	"errors"
	"slices"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// These bound a chunk's memory and wasted work.
const (
	// All runs but the first have at most longestLaterRun bytes. Below shortestRun, one is left to be read in order.
	longestLaterRun, shortestRun = 16 << 10, 4 << 10
	// mostRepairBytes is about how much it keeps of repairs.
	mostRepairBytes = 512 << 10
	// mostGuesses is how many lines in a row it tries in vain.
	mostGuesses = 64
)

// A chunk is one worker's share of the text, and what the worker has made of it.
type chunk struct {
	// The chunk's records begin in [start, end). Its text goes on beyond them.
	start, end   int64
	text, buffer []byte
	// The runs before prepared are in use.
	runs     []preparedRun
	prepared int
	// repairs are in file order.
	repairs     []earlyRepair
	repairBytes int
	// full says that text was left when every run was in use.
	full bool
	// ready says that the worker has finished with it.
	ready bool
}

// A preparedRun is a batch of sound records, and the stage that has prepared it.
type preparedRun struct {
	start   int64
	batcher *batcher
	stage   record.Stage
}

// An earlyRepair is the result of a repair that was made before its turn.
type earlyRepair struct {
	damage     damageKey
	batch      record.Batch
	start, end int
	refusal    *record.Fault
}

// A damageKey is all that a repair depends on, within one table and away from its ends.
type damageKey struct {
	offset                       int64
	size, at, faultAt, want, got int
	err                          error
}

func keyOf(damage *scan.Damage, offset int64) damageKey {
	f := &damage.Fault
	return damageKey{offset, len(damage.Text), damage.At, f.At, f.Want, f.Got, f.Err}
}

// A worker prepares one chunk after another.
type worker struct {
	// newRepairer is nil until the file has shown damage.
	newRepairer func() scan.Repairer
	repairer    scan.Repairer
	// chunks are the storage that it fills in turn.
	chunks []*chunk
}

// prepare goes through the records that begin in c as a reader would.
func (w *worker) prepare(c *chunk) {
	// Of the text from at on, scanSize bytes are scanned next. The last damage ended at soundFrom.
	end, soundFrom, scanSize := int(c.end-c.start), 0, len(c.text)
	for at, guesses := 0, 0; at < end && guesses < mostGuesses; guesses++ {
		if c.full = c.prepared == len(c.runs); c.full {
			return
		}
		l, limit := c.runs[c.prepared].batcher, min(scanSize, end-at)
		if c.prepared > 0 {
			limit = min(limit, longestLaterRun)
		}
		why := l.take(c.text[at:], max(limit, 1), false)
		size := len(l.batch.Raw)
		switch {
		case why.fault != nil && w.newRepairer != nil:
			if size = w.repair(c, l, at, why.fault); size > 0 {
				guesses = 0
			}
			scanSize, soundFrom = at-soundFrom, at+size
		case l.batch.Len() > 1: // a line inside a value seldom begins two sound records
			if guesses = 0; size >= shortestRun || at+size >= end {
				c.keep(at)
			}
			fallthrough
		case why.fault == nil && size > 0:
			if scanSize = min(max(4*scanSize, 1<<10), end); l.damaged > 0 {
				scanSize = 0 // one record is left before the damage
			}
		case why == stop{}:
			return
		}
		if size == 0 {
			_, size = l.dialect.CutLine(c.text[at:])
		}
		at += size
	}
}

// keep prepares the records of the next run's batcher.
func (c *chunk) keep(at int) {
	run := &c.runs[c.prepared]
	run.start, c.prepared = c.start+int64(at), c.prepared+1
	run.stage.Prepare(&run.batcher.batch)
}

// repair keeps the repair of the record at which l stopped. It returns how
// much of the text from at on that deals with, or 0 if it made no repair.
func (w *worker) repair(c *chunk, l *batcher, at int, fault *record.Fault) (size int) {
	text, damage := c.text[at:], scan.Damage{At: l.damaged, Fault: *fault}
	_, line := l.dialect.CutLine(text[damage.At:])
	// Faults other than those of syntax are for the reader to weigh.
	if errors.Is(fault.Err, record.ErrAmbiguous) || !setWindow(&damage, &l.dialect, text, line, false) {
		return 0
	}
	if c.repairBytes > mostRepairBytes {
		return len(text)
	}
	if w.repairer == nil {
		w.repairer = w.newRepairer()
	}
	c.repairs = slices.Grow(c.repairs, 1)[:len(c.repairs)+1]
	early := &c.repairs[len(c.repairs)-1]
	if cap(early.batch.Spare()) > 1<<10 {
		early.batch = record.Batch{} // or in time each would have room for the longest
	}
	damage.Fault.At = min(fault.At, len(damage.Text))
	early.damage = keyOf(&damage, c.start+int64(at))
	early.start, early.end, early.refusal = w.repairer.Repair(&early.batch, damage)
	c.repairBytes += early.bytes(l.batch.Columns)
	return early.end
}

// bytes is about how much memory the result takes.
func (e *earlyRepair) bytes(columns int) int {
	const perRepair, perField = 512, 16
	size := perRepair + perField*columns + e.end - e.start
	if e.refusal != nil {
		for _, reading := range e.refusal.Readings {
			for _, value := range reading {
				size += perField + len(value)
			}
		}
	}
	return size
}
