package parse

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// rejectRow sets aside a record that a writer cannot hold.
func (r *Reader) rejectRow(b *record.Batch, row int, refusal *record.Error) error {
	span := b.Rows[row]
	r.counts.Records--
	r.releaseKeys(b, row)
	if len(b.Repairs) > 0 {
		r.counts.Repaired--
	}
	return r.reject(b.Raw[span.Start:span.Next], b.Offset+int64(span.Start), refusal)
}

// reject hands over refused text as it stood in the file, before decoding and rules.
func (r *Reader) reject(text []byte, offset int64, refusal *record.Error) error {
	// Rejects are for records. A header that was to be checked fails the file.
	if r.options.Reject == nil || r.inHeader && len(r.options.Fields) > 0 {
		return refusal
	}
	if r.rewriter != nil {
		text = r.rewriter.Original(nil, offset, offset+int64(len(text)))
	}
	if r.oneOf == nil {
		return r.setAside(text, refusal)
	}
	r.counts.Rejected, r.firstReject = r.counts.Rejected+1, cmp.Or(r.firstReject, refusal)
	return r.oneOf.set.file.setAside(r.oneOf.original(text, offset), refusal)
}

// setAside gives a reject to the caller, in the file's encoding, and counts it.
func (r *Reader) setAside(text []byte, refusal *record.Error) error {
	if most := r.options.MaxRejects; most != nil && r.counts.Rejected == *most {
		refusal.Hints = record.Hints("this is reject %d, and %v is %d", *most+1, record.OptMaxRejects, *most)
		return refusal
	}
	r.adviseEncoding(refusal)
	if r.blocks {
		text = bytes.ReplaceAll(text, []byte(scan.BlockEnd), nil)
	}
	if encoding := r.text.Encoding; !encoding.IsUTF8() {
		var original []byte
		if r.text.BOM && r.counts.Rejected == 0 {
			original = []byte(encoding.BOM())
		}
		var bad int
		if text, bad = encoding.Encode(original, text); bad >= 0 && !r.options.KeepGoing {
			return refusal
		}
	}
	if err := r.options.Reject(text, refusal); err != nil {
		return err
	}
	r.counts.Rejected++
	r.firstReject = cmp.Or(r.firstReject, refusal)
	if r.options.Notice == nil {
		return nil
	}
	return r.options.Notice(Notice{Rejected, refusal.RecordLine, refusal.Problem(), []byte(refusal.Before + refusal.After), refusal})
}

// noRecordAccepted fails a file whose every record was set aside.
func (r *Reader) noRecordAccepted() error {
	if r.counts.Records > 0 || r.firstReject == nil {
		return nil
	}
	failure := *r.firstReject
	failure.Err, failure.Message = record.ErrNoRecords, fmt.Sprintf("%v; in the first, %s", record.ErrNoRecords, failure.Problem())
	return &failure
}
