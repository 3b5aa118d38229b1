package bink

import (
	"math"
	"math/cmplx"
	"sync"
)

const (
	maxBlockSize = 2048
	maxPoints    = maxBlockSize / 2
)

// A block holds coefficients, and after the transform samples. Its fixed size
// lets a mask stand in for bounds checks.
type block [maxBlockSize]float32

// A spectrum holds complex points with their parts apart, as vector code needs.
type spectrum struct{ re, im [maxPoints]float32 }

// A transform is the DCT-III of one size, with full weight for coefficient 0. It
// folds the coefficients into half as many complex points, and takes an inverse
// Fourier transform of those in place.
type transform struct {
	size int
	// folds has the factors for the points k and size/2-k, from k = 1.
	folds []fold
	// halves has the twiddles of a first pass of radix 2, if the size needs one.
	halves []twiddle
	passes []pass
	// outputs has the sample that each run of four points starts at, after the passes.
	outputs []uint16
}

type twiddle struct{ re, im float32 }

type fold struct{ low, high, turn twiddle }

// A pass is one of radix 4, between points that are span apart.
type pass struct {
	span     int
	twiddles []laneTwiddles
}

// laneTwiddles are those of four neighbouring butterflies, for each of the three
// outputs that are turned.
type laneTwiddles [3]struct{ re, im [4]float32 }

var transforms = map[int]func() *transform{
	maxBlockSize / 4: sync.OnceValue(func() *transform { return newTransform(maxBlockSize / 4) }),
	maxBlockSize / 2: sync.OnceValue(func() *transform { return newTransform(maxBlockSize / 2) }),
	maxBlockSize:     sync.OnceValue(func() *transform { return newTransform(maxBlockSize) }),
}

// turn returns the point at a fraction of a whole turn.
func turn(radius float64, numerator, denominator int) twiddle {
	point := cmplx.Rect(radius, 2*math.Pi*float64(numerator)/float64(denominator))
	return twiddle{float32(real(point)), float32(imag(point))}
}

func (w twiddle) times(re, im float32) (float32, float32) {
	return re*w.re - im*w.im, re*w.im + im*w.re
}

func newTransform(size int) *transform {
	t := &transform{size: size}
	points := size / 2
	for k := 1; k <= points/2; k++ {
		gain := 1 / math.Sqrt(float64(size))
		t.folds = append(t.folds, fold{turn(gain, k, 4*size), turn(gain, points-k, 4*size), turn(1, k+size/4, size)})
	}
	// firsts has the first output of each run of points that is still to be transformed.
	firsts := []int{0}
	split := func(radix int) {
		var next []int
		for _, first := range firsts {
			for part := range radix {
				next = append(next, first+part*len(firsts))
			}
		}
		firsts = next
	}
	if size == maxBlockSize/2 {
		for k := range points / 2 {
			t.halves = append(t.halves, turn(1, k, points))
		}
		split(2)
	}
	for span := points / len(firsts) / 4; span > 1; span /= 4 {
		t.passes = append(t.passes, newPass(span))
		split(4)
	}
	for _, first := range firsts {
		t.outputs = append(t.outputs, uint16(4*first))
	}
	return t
}

func newPass(span int) pass {
	p := pass{span: span, twiddles: make([]laneTwiddles, span/4)}
	for k := range span {
		for output := range p.twiddles[k/4] {
			w := turn(1, k*(output+1), 4*span)
			p.twiddles[k/4][output].re[k%4] = w.re
			p.twiddles[k/4][output].im[k%4] = w.im
		}
	}
	return p
}

// apply replaces the coefficients in b by samples.
func (t *transform) apply(b *block, s *spectrum) {
	t.fold(s, b)
	t.halve(s)
	for _, p := range t.passes {
		butterflies(s, t.size/2, p.span, p.twiddles)
	}
	t.unfold(b, s)
}

const (
	blockMask = maxBlockSize - 1
	pointMask = maxPoints - 1
)

func (t *transform) fold(s *spectrum, c *block) {
	points := t.size / 2
	gain := float32(2 / math.Sqrt(float64(t.size)))
	first := c[0] * gain
	middle := c[points] * gain / math.Sqrt2
	s.re[0] = first + middle
	s.im[0] = first - middle
	for i := range t.folds {
		f := &t.folds[i]
		k := i + 1
		lowRe, lowIm := f.low.times(c[k&blockMask], -c[(2*points-k)&blockMask])
		highRe, highIm := f.high.times(c[(points-k)&blockMask], -c[(points+k)&blockMask])
		sumRe, sumIm := lowRe+highRe, lowIm-highIm
		turnedRe, turnedIm := f.turn.times(lowRe-highRe, lowIm+highIm)
		s.re[k&pointMask] = sumRe + turnedRe
		s.im[k&pointMask] = sumIm + turnedIm
		s.re[(points-k)&pointMask] = sumRe - turnedRe
		s.im[(points-k)&pointMask] = turnedIm - sumIm
	}
}

func (t *transform) halve(s *spectrum) {
	for k, w := range t.halves {
		a, b := k&pointMask, (k+len(t.halves))&pointMask
		re, im := w.times(s.re[a]-s.re[b], s.im[a]-s.im[b])
		s.re[a] += s.re[b]
		s.im[a] += s.im[b]
		s.re[b], s.im[b] = re, im
	}
}

// plainButterflies makes one pass over the first points of s.
func plainButterflies(s *spectrum, points, span int, twiddles []laneTwiddles) {
	for k := range span {
		w := &twiddles[k/4]
		lane := k & 3
		for at := k; at < points; at += 4 * span {
			a, b, c, d := at&pointMask, (at+span)&pointMask, (at+2*span)&pointMask, (at+3*span)&pointMask
			evenRe, evenIm := s.re[a]+s.re[c], s.im[a]+s.im[c]
			diffRe, diffIm := s.re[a]-s.re[c], s.im[a]-s.im[c]
			oddRe, oddIm := s.re[b]+s.re[d], s.im[b]+s.im[d]
			crossRe, crossIm := s.im[d]-s.im[b], s.re[b]-s.re[d]
			s.re[a], s.im[a] = evenRe+oddRe, evenIm+oddIm
			s.re[c], s.im[c] = twiddle{w[1].re[lane], w[1].im[lane]}.times(evenRe-oddRe, evenIm-oddIm)
			s.re[b], s.im[b] = twiddle{w[0].re[lane], w[0].im[lane]}.times(diffRe+crossRe, diffIm+crossIm)
			s.re[d], s.im[d] = twiddle{w[2].re[lane], w[2].im[lane]}.times(diffRe-crossRe, diffIm-crossIm)
		}
	}
}

// unfold makes the last pass, which needs no twiddles, and puts each part of
// each point at its sample. Even samples go forwards and odd ones backwards.
func (t *transform) unfold(y *block, s *spectrum) {
	half := t.size / 2
	for run, output := range t.outputs {
		re := (*[4]float32)(s.re[4*run&(pointMask&^3):])
		im := (*[4]float32)(s.im[4*run&(pointMask&^3):])
		evenRe, evenIm := re[0]+re[2], im[0]+im[2]
		diffRe, diffIm := re[0]-re[2], im[0]-im[2]
		oddRe, oddIm := re[1]+re[3], im[1]+im[3]
		crossRe, crossIm := im[3]-im[1], re[1]-re[3]
		const runMask = blockMask &^ 3
		at := int(output) & runMask
		y[at], y[at+2] = evenRe+oddRe, evenIm+oddIm
		at = (half + int(output)) & runMask
		y[at], y[at+2] = diffRe+crossRe, diffIm+crossIm
		at = (2*half - 4 - int(output)) & runMask
		y[at+3], y[at+1] = evenRe-oddRe, evenIm-oddIm
		at = (half - 4 - int(output)) & runMask
		y[at+3], y[at+1] = diffRe-crossRe, diffIm-crossIm
	}
}
