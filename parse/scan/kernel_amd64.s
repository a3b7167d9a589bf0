//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Every kernel loops over CX items, reading at SI and writing at DI.
#define EACH \
	TESTQ CX, CX \
	JZ    done   \
	PCALIGN $32  \
loop:

#define NEXT(read, written) \
	ADDQ $read, SI    \
	ADDQ $written, DI \
	DECQ CX           \
	JNZ  loop         \
done:               \
	VZEROUPPER

// These combine two masks, eight words at a time: a is at SI and b at SI+R8.
#define COMBINE(FOUR_WORDS) \
	MOVQ    dst_base+0(FP), DI \
	MOVQ    dst_len+8(FP), CX  \
	MOVQ    a_base+24(FP), SI  \
	MOVQ    b_base+48(FP), R8  \
	SUBQ    SI, R8             \
	SHRQ    $3, CX             \
	EACH                       \
	VMOVDQU (SI)(R8*1), Y0     \
	FOUR_WORDS((SI))           \
	VMOVDQU Y0, (DI)           \
	VMOVDQU 32(SI)(R8*1), Y0   \
	FOUR_WORDS(32(SI))         \
	VMOVDQU Y0, 32(DI)         \
	NEXT(64, 64)

// func equalAVX2(dst Mask, text []byte, c byte)
TEXT ·equalAVX2(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         text_base+24(FP), SI
	MOVBLZX      c+48(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	EACH
	VPCMPEQB  (SI), Y0, Y1
	VPCMPEQB  32(SI), Y0, Y2
	VPMOVMSKB Y1, AX
	VPMOVMSKB Y2, BX
	SHLQ      $32, BX
	ORQ       BX, AX
	MOVQ      AX, (DI)
	NEXT(64, 8)
	RET

// func equalAVX512(dst Mask, text []byte, c byte)
TEXT ·equalAVX512(SB), NOSPLIT, $0-49
	MOVQ         dst_base+0(FP), DI
	MOVQ         dst_len+8(FP), CX
	MOVQ         text_base+24(FP), SI
	MOVBLZX      c+48(FP), AX
	VPBROADCASTB AX, Z0
	EACH
	VPCMPEQB (SI), Z0, K1
	KMOVQ    K1, (DI)
	NEXT(64, 8)
	RET

// MARK sets a register to the bits of the bytes that Y7 and Y8 mark.
#define MARK(register) \
	VPMOVMSKB Y7, register \
	VPMOVMSKB Y8, BX       \
	SHLQ      $32, BX      \
	ORQ       BX, register

#define EQUAL(char) \
	VPCMPEQB Y5, char, Y7 \
	VPCMPEQB Y6, char, Y8

#define OR_FOURTH \
	VPOR Y10, Y7, Y7 \
	VPOR Y11, Y8, Y8

#define RARE(text) \
	VPSHUFB  text, Y4, Y7 \
	VPCMPEQB text, Y7, Y7 \
	VPOR     Y7, Y9, Y9

// Moving bits out of vectors is the slow part, so the fourth byte is marked as both the first and the second.
// func searchAVX2(dst *[4]Mask, text []byte, s *search) (rare bool)
TEXT ·searchAVX2(SB), NOSPLIT, $0-41
	MOVQ           dst+0(FP), AX
	MOVQ           (AX), R8
	MOVQ           24(AX), R9
	MOVQ           48(AX), R10
	MOVQ           72(AX), R11
	MOVQ           text_base+8(FP), SI
	MOVQ           text_len+16(FP), CX
	SHRQ           $6, CX
	MOVQ           s+32(FP), AX
	VPBROADCASTB   (search_chars+0)(AX), Y0
	VPBROADCASTB   (search_chars+1)(AX), Y1
	VPBROADCASTB   (search_chars+2)(AX), Y2
	VPBROADCASTB   (search_chars+3)(AX), Y3
	VBROADCASTI128 search_rare(AX), Y4
	VPXOR          Y9, Y9, Y9
	XORL           DI, DI
	EACH
	VMOVDQU (SI), Y5
	VMOVDQU 32(SI), Y6
	VPCMPEQB Y5, Y3, Y10
	VPCMPEQB Y6, Y3, Y11
	EQUAL(Y0)
	OR_FOURTH
	MARK(AX)
	EQUAL(Y1)
	OR_FOURTH
	MARK(DX)
	ANDNQ AX, DX, R12
	ANDNQ DX, AX, R13
	ANDQ  DX, AX
	MOVQ  R12, (R8)(DI*1)
	MOVQ  R13, (R9)(DI*1)
	MOVQ  AX, (R11)(DI*1)
	EQUAL(Y2)
	MARK(AX)
	MOVQ  AX, (R10)(DI*1)
	RARE(Y5)
	RARE(Y6)
	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  loop

done:
	VPTEST Y9, Y9
	SETNE  rare+40(FP)
	VZEROUPPER
	RET

// A shuffle gives 0 for a byte with its top bit set, so Y0 answers for ASCII
// and Y1, after that bit is flipped, for the rest. Y2 turns a high nibble into its bit.
#define MEMBER_AVX2(offset, result) \
	VMOVDQU   offset(SI), Y5 \
	VPSHUFB   Y5, Y0, Y6     \
	VPXOR     Y5, Y4, Y7     \
	VPSHUFB   Y7, Y1, Y7     \
	VPOR      Y6, Y7, Y6     \
	VPSRLW    $4, Y5, Y5     \
	VPAND     Y5, Y3, Y5     \
	VPSHUFB   Y5, Y2, Y5     \
	VPAND     Y5, Y6, Y6     \
	VPCMPEQB  Y5, Y6, Y6     \
	VPMOVMSKB Y6, result

// func memberAVX2(dst Mask, text []byte, s *Set)
TEXT ·memberAVX2(SB), NOSPLIT, $0-56
	MOVQ           dst_base+0(FP), DI
	MOVQ           dst_len+8(FP), CX
	MOVQ           text_base+24(FP), SI
	MOVQ           s+48(FP), AX
	VBROADCASTI128 (AX), Y0
	VBROADCASTI128 16(AX), Y1
	VPBROADCASTQ   nibbles<>+0(SB), Y2
	VPBROADCASTQ   nibbles<>+8(SB), Y3
	VPBROADCASTQ   nibbles<>+16(SB), Y4
	EACH
	MEMBER_AVX2(0, AX)
	MEMBER_AVX2(32, BX)
	SHLQ $32, BX
	ORQ  BX, AX
	MOVQ AX, (DI)
	NEXT(64, 8)
	RET

// func memberAVX512(dst Mask, text []byte, s *Set)
TEXT ·memberAVX512(SB), NOSPLIT, $0-56
	MOVQ            dst_base+0(FP), DI
	MOVQ            dst_len+8(FP), CX
	MOVQ            text_base+24(FP), SI
	MOVQ            s+48(FP), AX
	VBROADCASTI32X4 (AX), Z0
	VBROADCASTI32X4 16(AX), Z1
	VPBROADCASTQ    nibbles<>+0(SB), Z2
	VPBROADCASTQ    nibbles<>+8(SB), Z3
	VPBROADCASTQ    nibbles<>+16(SB), Z4
	EACH
	VMOVDQU8 (SI), Z5
	VPSHUFB  Z5, Z0, Z6
	VPXORQ   Z5, Z4, Z7
	VPSHUFB  Z7, Z1, Z7
	VPORQ    Z6, Z7, Z6
	VPSRLW   $4, Z5, Z5
	VPANDQ   Z5, Z3, Z5
	VPSHUFB  Z5, Z2, Z5
	VPTESTMB Z5, Z6, K1
	KMOVQ    K1, (DI)
	NEXT(64, 8)
	RET

// Y0 is where the next eight bytes of the mask begin in the text, and AX marks those that are not zero.
#define LIST_BYTES \
	MOVBLZX AX, DX           \
	SHRL    $8, AX           \
	POPCNTL DX, R8           \
	SHLL    $5, DX           \
	VMOVDQU (R11)(DX*1), Y1  \
	VPSLLD  $3, Y1, Y1       \
	VPADDD  Y0, Y1, Y1       \
	VMOVDQU Y1, (R9)         \
	LEAQ    (R9)(R8*4), R9   \
	VPADDD  Y2, Y0, Y0

// A loop over each word's bits would be mispredicted. So this lists the mask's bytes
// that are not zero, on the stack, and then looks up the bits of each in a table.
// The frame holds an entry for each byte of positionWords words, and one vector more.
// func positionsAVX2(dst []uint32, m Mask, base uint32, table *[256][8]uint32) int
TEXT ·positionsAVX2(SB), 0, $4128-72
	MOVQ         dst_base+0(FP), DI
	MOVQ         m_base+24(FP), SI
	MOVQ         m_len+32(FP), CX
	MOVL         base+48(FP), BX
	MOVQ         table+56(FP), R11
	MOVQ         SP, R9
	MOVQ         SP, R10
	VMOVD        BX, X0
	VPBROADCASTD X0, Y0
	MOVL         $64, AX
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2
	VPXOR        Y3, Y3, Y3
	SHRL         $3, BX
	MOVQ         SI, R12
	SUBQ         BX, R12
	SHRQ         $2, CX
	EACH
	VPCMPEQB  (SI), Y3, Y1
	VPMOVMSKB Y1, AX
	NOTL      AX
	LIST_BYTES
	LIST_BYTES
	LIST_BYTES
	LIST_BYTES
	NEXT(32, 0)
	JMP       more
	PCALIGN   $32

bits:
	MOVL         (R10), AX
	VPBROADCASTD (R10), Y0
	SHRL         $3, AX
	MOVBLZX      (R12)(AX*1), AX
	POPCNTL      AX, DX
	SHLL         $5, AX
	VPADDD       (R11)(AX*1), Y0, Y0
	VMOVDQU      Y0, (DI)
	LEAQ         (DI)(DX*4), DI
	ADDQ         $4, R10

more:
	CMPQ R10, R9
	JB   bits
	VZEROUPPER
	SUBQ dst_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+64(FP)
	RET

// func positionsAVX512(dst []uint32, m Mask, base uint32) int
TEXT ·positionsAVX512(SB), NOSPLIT, $0-64
	MOVQ         dst_base+0(FP), DI
	MOVQ         m_base+24(FP), SI
	MOVQ         m_len+32(FP), CX
	MOVL         base+48(FP), BX
	VPBROADCASTD BX, Z1
	MOVL         $64, BX
	VPBROADCASTD BX, Z2
	VMOVDQU8     lanes<>(SB), Z0
	EACH
	KMOVQ         (SI), K1
	POPCNTQ       (SI), DX
	VMOVDQA64     Z0, Z3
	VPCOMPRESSB   Z0, K1, Z3
	MOVQ          DI, R9
	LEAQ          (DI)(DX*4), DI

group:
	VPMOVZXBD X3, Z4
	VPADDD    Z1, Z4, Z4
	VMOVDQU32 Z4, (R9)
	VALIGND   $4, Z3, Z3, Z3
	ADDQ      $64, R9
	CMPQ      R9, DI
	JB        group
	VPADDD    Z2, Z1, Z1
	NEXT(8, 0)
	SUBQ dst_base+0(FP), DI
	SHRQ $2, DI
	MOVQ DI, ret+56(FP)
	RET

// func ranksPOPCNT(dst, before []uint32, m Mask, positions []uint32) (count uint32)
TEXT ·ranksPOPCNT(SB), NOSPLIT, $0-100
	MOVQ dst_base+0(FP), DI
	MOVQ before_base+24(FP), R8
	MOVQ m_base+48(FP), R9
	MOVQ m_len+56(FP), R10
	MOVQ positions_base+72(FP), SI
	MOVQ positions_len+80(FP), CX
	XORL AX, AX
	XORL BX, BX
	JMP  more
	PCALIGN $32

word:
	MOVL    AX, (R8)(BX*4)
	POPCNTQ (R9)(BX*8), DX
	ADDL    DX, AX
	INCQ    BX

more:
	CMPQ BX, R10
	JB   word
	MOVL AX, count+96(FP)
	EACH
	MOVL    (SI), AX
	MOVL    AX, BX
	SHRL    $6, BX
	NOTL    AX
	SHLXQ   AX, (R9)(BX*8), AX
	POPCNTQ AX, AX
	ADDL    (R8)(BX*4), AX
	MOVL    AX, (DI)
	NEXT(4, 4)
	RET

// func widestAVX2(dst *[8]uint32, positions []uint32, stride, count int)
TEXT ·widestAVX2(SB), NOSPLIT, $0-48
	MOVQ  dst+0(FP), DI
	MOVQ  positions_base+8(FP), SI
	MOVQ  stride+32(FP), R8
	MOVQ  count+40(FP), CX
	VPXOR Y0, Y0, Y0
	EACH
	VMOVDQU 4(SI), Y1
	VPSUBD  (SI), Y1, Y1
	VPMAXUD Y1, Y0, Y0
	LEAQ    (SI)(R8*4), SI
	DECQ    CX
	JNZ     loop

done:
	VMOVDQU Y0, (DI)
	VZEROUPPER
	RET

#define BY_HIGH_NIBBLE(table, bytes) \
	VPSRLW  $4, bytes, bytes \
	VPAND   Y3, bytes, bytes \
	VPSHUFB bytes, table, bytes

// Y0 to Y2 are the tables, and Y7 gathers the errors. A top bit in Y10 says that
// a byte must be the third or fourth of a character, which cancels that error.
// func utf8AVX2(text []byte, tables *[3][16]byte) (valid bool)
TEXT ·utf8AVX2(SB), NOSPLIT, $0-33
	MOVQ           text_base+0(FP), SI
	MOVQ           text_len+8(FP), CX
	MOVQ           tables+24(FP), AX
	VBROADCASTI128 (AX), Y0
	VBROADCASTI128 16(AX), Y1
	VBROADCASTI128 32(AX), Y2
	VPBROADCASTQ   nibbles<>+8(SB), Y3
	VPBROADCASTQ   nibbles<>+16(SB), Y4
	VPBROADCASTB   leads<>+0(SB), Y5
	VPBROADCASTB   leads<>+1(SB), Y6
	VPXOR          Y7, Y7, Y7
	SUBQ           $3, CX
	SHRQ           $5, CX
	JZ             done
	PCALIGN        $32

ascii:
	VMOVDQU   (SI), Y8
	VPOR      3(SI), Y8, Y8
	VPMOVMSKB Y8, AX
	TESTL     AX, AX
	JNZ       loop
	ADDQ      $32, SI
	DECQ      CX
	JNZ       ascii
	EACH
	VMOVDQU  (SI), Y11
	VMOVDQU  1(SI), Y10
	VMOVDQU  2(SI), Y8
	VMOVDQU  3(SI), Y9
	VPAND    Y3, Y8, Y12
	VPSHUFB  Y12, Y1, Y12
	BY_HIGH_NIBBLE(Y0, Y8)
	BY_HIGH_NIBBLE(Y2, Y9)
	VPSUBUSB Y5, Y10, Y10
	VPSUBUSB Y6, Y11, Y11
	VPOR     Y11, Y10, Y10
	VPAND    Y4, Y10, Y10
	VPAND    Y12, Y8, Y8
	VPAND    Y9, Y8, Y8
	VPXOR    Y10, Y8, Y8
	VPOR     Y8, Y7, Y7
	ADDQ     $32, SI
	DECQ     CX
	JNZ      loop

done:
	VPTEST Y7, Y7
	SETEQ  valid+32(FP)
	VZEROUPPER
	RET

#define XOR_SHIFTED(by) \
	VPSLLQ $by, Y0, Y1 \
	VPXOR  Y1, Y0, Y0

// Each word gets its own parity, and is then flipped if those before it are odd.
// AX has a bit for each of four words that is odd, and BX the carry, as offsets into flips.
// func parityAVX2(dst, m Mask, carry uint64, flips *[32][4]uint64) uint64
TEXT ·parityAVX2(SB), NOSPLIT, $0-72
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ m_base+24(FP), SI
	MOVQ carry+48(FP), BX
	MOVQ flips+56(FP), R8
	ANDL $(16*32), BX
	SHRQ $2, CX
	EACH
	VMOVDQU   (SI), Y0
	XOR_SHIFTED(1)
	XOR_SHIFTED(2)
	XOR_SHIFTED(4)
	XOR_SHIFTED(8)
	XOR_SHIFTED(16)
	XOR_SHIFTED(32)
	VMOVMSKPD Y0, AX
	POPCNTL   AX, DX
	SHLL      $5, AX
	ORL       BX, AX
	VPXOR     (R8)(AX*1), Y0, Y0
	VMOVDQU   Y0, (DI)
	SHLL      $9, DX
	ANDL      $(16*32), DX
	XORL      DX, BX
	NEXT(32, 32)
	SHRL $9, BX
	NEGQ BX
	MOVQ BX, ret+64(FP)
	RET

#define OR(a) VPOR a, Y0, Y0

// func orAVX2(dst, a, b Mask)
TEXT ·orAVX2(SB), NOSPLIT, $0-72
	COMBINE(OR)
	RET

#define AND_NOT(a) VPANDN a, Y0, Y0

// func andNotAVX2(dst, a, b Mask)
TEXT ·andNotAVX2(SB), NOSPLIT, $0-72
	COMBINE(AND_NOT)
	RET

#define FUNNEL(a) \
	VMOVDQU a, Y1      \
	VPSLLVQ Y2, Y1, Y1 \
	VPSRLVQ Y3, Y0, Y0 \
	VPOR    Y1, Y0, Y0

// func funnelAVX2(dst, a, b Mask, up, down uint64)
TEXT ·funnelAVX2(SB), NOSPLIT, $0-88
	VPBROADCASTQ up+72(FP), Y2
	VPBROADCASTQ down+80(FP), Y3
	COMBINE(FUNNEL)
	RET

#define COPY_BLOCK \
	VMOVDQU (R8)(R9*1), Y0   \
	VMOVDQU 32(R8)(R9*1), Y1 \
	VMOVDQU Y0, (DI)(R9*1)   \
	VMOVDQU Y1, 32(DI)(R9*1)

// R8 is the text, R9 how far it has been read, and R12 where the block begins. DI is where
// the start of the text would go, if all of it were moved as far as the part being read.
// func spliceAVX2(dst, text []byte, edits, escapes Mask, pieces *[512]piece) (written int)
TEXT ·spliceAVX2(SB), NOSPLIT, $0-112
	MOVQ dst_base+0(FP), DI
	MOVQ text_base+24(FP), R8
	MOVQ edits_base+48(FP), SI
	MOVQ edits_len+56(FP), CX
	MOVQ escapes_base+72(FP), R10
	SUBQ SI, R10
	MOVQ pieces+96(FP), R11
	XORL R9, R9
	XORL R12, R12
	EACH
	COPY_BLOCK
	MOVQ  (SI), AX
	TESTQ AX, AX
	JZ    copied

edit:
	TZCNTQ  AX, R9
	SHRXQ   R9, (SI)(R10*1), DX
	ADDQ    R12, R9
	ANDL    $1, DX
	LEAQ    (R9)(DX*1), BX
	MOVBLZX (R8)(BX*1), BX
	SHLL    $8, DX
	ORL     DX, BX
	SHLL    $4, BX
	VMOVDQU (R11)(BX*1), X0
	VMOVDQU X0, (DI)(R9*1)
	MOVBLZX piece_size(R11)(BX*1), DX
	MOVBLZX piece_skip(R11)(BX*1), BX
	ADDQ    BX, R9
	SUBQ    BX, DX
	ADDQ    DX, DI
	COPY_BLOCK
	BLSRQ   AX, AX
	JNZ     edit

copied:
	ADDQ    $64, R12
	CMPQ    R9, R12
	CMOVQLT R12, R9
	NEXT(8, 0)
	SUBQ dst_base+0(FP), DI
	ADDQ text_len+32(FP), DI
	MOVQ DI, written+104(FP)
	RET

// One shuffle puts up to 16 bytes in place of four. The low byte of codes selects it.
#define EXPAND(offset, codes) \
	MOVBLZX codes, R12                       \
	SHRQ    $8, codes                        \
	MOVBLZX expansions_sizes(R11)(R12*1), R13 \
	SHLL    $5, R12                          \
	VMOVD   offset(SI), X0                   \
	VPSHUFB (R11)(R12*1), X0, X0             \
	VPOR    16(R11)(R12*1), X0, X0           \
	VMOVDQU X0, (DI)                         \
	ADDQ    R13, DI

#define EXPAND_SIXTEEN(offset) \
	EXPAND(offset, AX)     \
	EXPAND((offset+4), BX) \
	EXPAND((offset+8), AX) \
	EXPAND((offset+12), BX)

// AX holds the codes of the even groups of four bytes, and BX those of the odd.
// func expandAVX2(dst, text []byte, low, high Mask, table *expansions) (written int)
TEXT ·expandAVX2(SB), NOSPLIT, $0-112
	MOVQ dst_base+0(FP), DI
	MOVQ text_base+24(FP), SI
	MOVQ low_base+48(FP), R8
	MOVQ low_len+56(FP), CX
	MOVQ high_base+72(FP), R9
	MOVQ table+96(FP), R11
	MOVQ $0x0F0F0F0F0F0F0F0F, R10
	EACH
	MOVQ (R8), AX
	MOVQ (R9), BX
	MOVQ AX, DX
	SHRQ $4, DX
	XORQ BX, DX
	ANDQ R10, DX
	XORQ DX, BX
	SHLQ $4, DX
	XORQ DX, AX
	EXPAND_SIXTEEN(0)
	EXPAND_SIXTEEN(16)
	EXPAND_SIXTEEN(32)
	EXPAND_SIXTEEN(48)
	ADDQ $8, R8
	ADDQ $8, R9
	NEXT(64, 0)
	SUBQ dst_base+0(FP), DI
	MOVQ DI, written+104(FP)
	RET

// A wide store at an odd address costs far more than a narrow one, so most pieces get a narrow one.
#define PIECE(which) \
	MOVBLZX (which+piece_size)(DX), R13 \
	MOVL    which(DX), R10              \
	MOVL    R10, (DI)                   \
	CMPL    R13, $4                     \
	JBE     3(PC)                       \
	VMOVDQU which(DX), X0               \
	VMOVDQU X0, (DI)                    \
	ADDQ    R13, DI

#define COPY_UP_TO_64(low, high, size) \
	VMOVDQU low, Y0    \
	VMOVDQU Y0, (DI)   \
	CMPL    size, $32  \
	JBE     3(PC)      \
	VMOVDQU high, Y0   \
	VMOVDQU Y0, 32(DI) \
	ADDQ    size, DI

// R8 is the formatter, R9 the text, and R11 the separator. For
// each field of 16 bytes, AX is the value's offset, BX its size and DX its frame.
// func formatAVX2(w *Formatter, dst []byte, fields []record.Field, column int) (written, done int)
TEXT ·formatAVX2(SB), NOSPLIT, $0-80
	MOVQ w+0(FP), R8
	MOVQ dst_base+8(FP), DI
	MOVQ fields_base+32(FP), SI
	MOVQ fields_len+40(FP), CX
	MOVQ Formatter_text(R8), R9
	MOVQ column+56(FP), R11
	IMULQ $separator__size, R11
	IMUL3Q $separator__size, (Formatter_separators+8)(R8), R12
	ADDQ Formatter_separators(R8), R11
	ADDQ Formatter_separators(R8), R12
	EACH
	MOVL (SI), AX
	MOVL 4(SI), BX
	SUBL AX, BX
	SUBL Formatter_base(R8), AX
	CMPL BX, $const_window
	JA   done
	LEAQ (AX)(BX*1), DX
	CMPQ DX, (Formatter_text+8)(R8)
	JA   done
	CMPL separator_size(R11), $separator_size
	JA   done

	MOVL    12(SI), DX
	ANDL    $7, DX
	IMUL3L  $frame__size, DX, DX
	LEAQ    Formatter_frames(R8)(DX*1), DX
	MOVBLZX (R9)(AX*1), R13
	ANDL    $63, R13
	MOVQ    frame_unless(DX)(R13*8), R13
	BTQ     BX, R13
	JC      done

	MOVL  AX, R10
	MOVL  AX, R13
	SHRL  $3, R10
	ANDL  $7, R13
	ADDQ  frame_found(DX), R10
	SHRXQ R13, (R10), R10
	BZHIQ BX, R10, R10
	JNZ   done

	PIECE(frame_before)
	COPY_UP_TO_64((R9)(AX*1), 32(R9)(AX*1), BX)
	PIECE(frame_after)
	MOVL separator_size(R11), BX
	CMPL BX, $4
	JA   wide
	MOVL (R11), AX
	MOVL AX, (DI)
	ADDQ BX, DI
	JMP  separated

wide:
	COPY_UP_TO_64((R11), 32(R11), BX)

separated:
	ADDQ    $separator__size, R11
	CMPQ    R11, R12
	CMOVQEQ Formatter_separators(R8), R11
	NEXT(16, 0)
	SUBQ dst_base+8(FP), DI
	MOVQ DI, written+64(FP)
	MOVQ fields_len+40(FP), AX
	SUBQ CX, AX
	MOVQ AX, done+72(FP)
	RET

DATA nibbles<>+0(SB)/8, $0x8040201008040201
DATA nibbles<>+8(SB)/8, $0x0F0F0F0F0F0F0F0F
DATA nibbles<>+16(SB)/8, $0x8080808080808080
GLOBL nibbles<>(SB), RODATA|NOPTR, $24

// Taken from the first byte of a character of three bytes, or of four, these leave its top bit set.
DATA leads<>+0(SB)/1, $0x60
DATA leads<>+1(SB)/1, $0x70
GLOBL leads<>(SB), RODATA|NOPTR, $2

DATA lanes<>+0(SB)/8, $0x0706050403020100
DATA lanes<>+8(SB)/8, $0x0F0E0D0C0B0A0908
DATA lanes<>+16(SB)/8, $0x1716151413121110
DATA lanes<>+24(SB)/8, $0x1F1E1D1C1B1A1918
DATA lanes<>+32(SB)/8, $0x2726252423222120
DATA lanes<>+40(SB)/8, $0x2F2E2D2C2B2A2928
DATA lanes<>+48(SB)/8, $0x3736353433323130
DATA lanes<>+56(SB)/8, $0x3F3E3D3C3B3A3938
GLOBL lanes<>(SB), RODATA|NOPTR, $64
