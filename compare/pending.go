package compare

import "github.com/flatiron/flatiron/parse/record"

// pending holds the batches that wait for the importer to finish a row.
type pending struct {
	batches []*record.Batch
	text    []byte
	// size is the memory taken by all but the first batch.
	size int
	// retry is the length of text at which to try again. Doubling it keeps the time linear.
	retry int
	// cut says that the text is being read as if it were all, because the look-ahead is used up.
	cut bool
}

// postpone makes a batch wait. When the look-ahead is used up, the unfinished row is made to end.
func (au *audit) postpone(b *record.Batch) error {
	p := &au.pending
	if len(p.batches) > 0 {
		p.size += memoryOf(b) + len(b.Raw)
	}
	p.batches, p.text = append(p.batches, b.Clone()), append(p.text, b.Raw...)
	if len(p.batches) == 1 || len(p.text) < p.retry && p.size <= lookAhead {
		return nil
	}
	if err := au.catchUp(false); err != nil || p.size <= lookAhead {
		return err
	}
	p.cut = true
	defer func() { p.cut = false }()
	return au.catchUp(true)
}

// catchUp aligns as many pending batches as their text allows.
func (au *audit) catchUp(atEOF bool) error {
	p := &au.pending
	done := 0
	for len(p.batches) > 0 {
		b := p.batches[0]
		au.aligner.begin(b, p.text[done:], au.top, atEOF)
		finished, err := au.commit(au.aligner.align(au.next))
		if err != nil {
			return err
		}
		if !finished {
			break
		}
		done += len(b.Raw)
		p.batches[0], p.batches = nil, p.batches[1:]
		if len(p.batches) > 0 {
			p.size -= memoryOf(p.batches[0]) + len(p.batches[0].Raw)
		}
	}
	p.text = append(p.text[:0], p.text[done:]...)
	p.retry = 2 * len(p.text)
	return nil
}

// stopShort audits the pending records whose rows end before a fault that stopped the reading.
func (au *audit) stopShort() error {
	err := au.catchUp(false)
	if len(au.pending.batches) > 0 && au.pending.batches[0].Kind == record.Records {
		au.Records += int64(au.next.row)
	}
	return err
}
