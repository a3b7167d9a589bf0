package compare

import "github.com/flatiron/flatiron/parse/record"

// A backlog holds the batches that wait for the importer to finish a row.
type backlog struct {
	batches []*record.Batch
	text    []byte
	// size is the memory taken by all but the first batch.
	size int
	// retry is the length of text at which to try again. Doubling it keeps the time linear.
	retry int
	// cut says that the text is being read as if it were all, because the window is full.
	cut bool
}

// postpone adds a batch to the backlog. When the window is full, the unfinished row is made to end.
func (au *audit) postpone(b *record.Batch) error {
	log := &au.backlog
	if len(log.batches) > 0 {
		log.size += footprint(b) + len(b.Raw)
	}
	log.batches, log.text = append(log.batches, b.Clone()), append(log.text, b.Raw...)
	if len(log.batches) == 1 || len(log.text) < log.retry && log.size <= window {
		return nil
	}
	if err := au.catchUp(false); err != nil || log.size <= window {
		return err
	}
	log.cut = true
	defer func() { log.cut = false }()
	return au.catchUp(true)
}

// catchUp aligns as much of the backlog as its text allows.
func (au *audit) catchUp(atEOF bool) error {
	log := &au.backlog
	done := 0
	for len(log.batches) > 0 {
		b := log.batches[0]
		au.aligner.begin(b, log.text[done:], au.top, atEOF)
		finished, err := au.commit(au.aligner.align(au.next))
		if err != nil {
			return err
		}
		if !finished {
			break
		}
		done += len(b.Raw)
		log.batches[0], log.batches = nil, log.batches[1:]
		if len(log.batches) > 0 {
			log.size -= footprint(log.batches[0]) + len(log.batches[0].Raw)
		}
	}
	log.text = append(log.text[:0], log.text[done:]...)
	log.retry = 2 * len(log.text)
	return nil
}
