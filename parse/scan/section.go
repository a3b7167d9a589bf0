package scan

import "io"

// SectionOf returns what is left of a source that can be read at any offset, or else nil.
func SectionOf(source io.Reader) *io.SectionReader {
	file, ok := source.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if _, back := file.Seek(start, io.SeekStart); err != nil || back != nil || end == start {
		return nil
	}
	return io.NewSectionReader(file, start, end-start)
}
