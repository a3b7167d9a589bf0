package write

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"math"
	"strconv"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

const (
	// chunkSize is about how much XML excelize makes at a time, and cellMarkup how much of it a cell adds to its text.
	chunkSize, cellMarkup = 400 << 10, 55
	rowsStart, rowsEnd    = "<sheetData>", "</sheetData>"
)

// A bookWriter streams a workbook. Excelize keeps 16 MiB of a sheet in memory, and the rest in a
// temporary file. So it is given the rows in chunks, each in a workbook of its own, and the rows
// of the later ones are put into the sheet of the first.
type bookWriter struct {
	out     *bufio.Writer
	archive *zip.Writer
	columns int
	// rows counts the pending ones too, whose cells are strings, or nil for NULL.
	rows        int
	pending     [][]any
	pendingSize int

	// The first chunk opens the sheet, and leaves its end and the other parts for close.
	sheet     io.Writer
	sheetSize int64
	sheetEnd  []byte
	others    []*part
}

func newBookWriter(w io.Writer, columns int) *bookWriter {
	out := bufio.NewWriterSize(w, 32<<10)
	archive := zip.NewWriter(out)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return deflater{w}, nil })
	return &bookWriter{out: out, archive: archive, columns: columns}
}

func (w *bookWriter) addRow(cells []any) error {
	w.rows, w.pending = w.rows+1, append(w.pending, cells)
	for _, cell := range cells {
		text, _ := cell.(string)
		w.pendingSize += cellMarkup + len(text)
	}
	if w.pendingSize < chunkSize {
		return nil
	}
	return w.flush()
}

func (w *bookWriter) flush() error {
	parts, err := w.render()
	if err != nil {
		return err
	}
	w.pending, w.pendingSize = nil, 0
	xml := parts[0].Bytes()
	start, end := bytes.Index(xml, []byte(rowsStart)), bytes.LastIndex(xml, []byte(rowsEnd))
	if start < 0 || end < start {
		return errors.New("the workbook library made no sheet")
	}
	if w.sheet != nil {
		return w.writeSheet(xml[start+len(rowsStart) : end])
	}
	if w.sheet, err = w.archive.Create(parts[0].name); err != nil {
		return err
	}
	w.sheetEnd, w.others = bytes.Clone(xml[end:]), parts[1:]
	return w.writeSheet(xml[:end])
}

// writeSheet stays below 4 GiB, since Excel needs a larger part announced in a header that is already written.
func (w *bookWriter) writeSheet(xml []byte) error {
	if w.sheetSize += int64(len(xml)); w.sheetSize >= math.MaxUint32 {
		return errors.New("the sheet would take more than 4 GiB of XML")
	}
	_, err := w.sheet.Write(xml)
	return err
}

func (w *bookWriter) close() error {
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.writeSheet(w.sheetEnd); err != nil {
		return err
	}
	for _, p := range w.others {
		entry, err := w.archive.Create(p.name)
		if err == nil {
			_, err = p.WriteTo(entry)
		}
		if err != nil {
			return err
		}
	}
	return cmp.Or(w.archive.Close(), w.out.Flush())
}

// render has excelize make a workbook of the pending rows, and returns its parts, the sheet first.
//
// No type of ours may hold one of excelize's. Once such a type is put in an interface,
// the linker keeps all of excelize, and every command takes longer to start.
func (w *bookWriter) render() (parts partList, err error) {
	book := excelize.NewFile()
	defer book.Close()
	const textFormat = 49 // built in, and spelled @
	style, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return nil, err
	}
	stream, err := book.NewStreamWriter(book.GetSheetName(0))
	if err == nil && w.sheet == nil {
		// The columns' format is for the rows that someone adds.
		err = cmp.Or(stream.SetColStyle(1, max(1, w.columns), style), book.SetDocProps(&excelize.DocProperties{Creator: "flatiron"}))
	}
	for i := 0; err == nil && i < len(w.pending); i++ {
		err = stream.SetRow("A"+strconv.Itoa(w.rows-len(w.pending)+i+1), w.pending[i], excelize.RowOpts{StyleID: style})
	}
	if err != nil {
		return nil, err
	}
	book.SetZipWriter(func(io.Writer) excelize.ZipWriter { return &parts })
	err = cmp.Or(stream.Flush(), book.Write(io.Discard))
	return parts, err
}

// A part is one file of a workbook's archive.
type part struct {
	name string
	bytes.Buffer
}

// A partList stands in for excelize's zip writer.
type partList []*part

func (l *partList) Create(name string) (io.Writer, error) {
	p := &part{name: name}
	*l = append(*l, p)
	return p, nil
}

func (*partList) AddFS(fs.FS) error { return errors.ErrUnsupported }
func (*partList) Close() error      { return nil }

// A deflater compresses each write on its own. A compressor takes over 1 MB, and this
// way the workbooks of a split, which are written side by side, can share one.
type deflater struct{ w io.Writer }

var compressors = sync.Pool{New: func() any {
	compressor, _ := flate.NewWriter(nil, flate.DefaultCompression) // only a wrong level is an error
	return compressor
}}

func (d deflater) Write(text []byte) (int, error) {
	return len(text), d.compress(text, (*flate.Writer).Flush)
}

func (d deflater) Close() error { return d.compress(nil, (*flate.Writer).Close) }

func (d deflater) compress(text []byte, end func(*flate.Writer) error) error {
	compressor := compressors.Get().(*flate.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(d.w)
	_, err := compressor.Write(text)
	return cmp.Or(err, end(compressor))
}
