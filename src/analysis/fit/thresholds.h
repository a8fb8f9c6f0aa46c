/* Every number that the fit was tuned with, and why it is there. docs/method.md describes the rule,
 * and docs/architecture.md how to check a change. No number is in bytes: sizes are relative to the
 * curve's own noise, and times to the length of the run. */
#ifndef ANALYSIS_FIT_THRESHOLDS_H
#define ANALYSIS_FIT_THRESHOLDS_H

/* ---- Samples ---- */

/* With fewer samples, noise hides leaks that matter, so only an exactly level curve is cleared. */
#define MIN_NOISY_SAMPLES 25
/* A run that is too short is told that it needs this many, the least that the benchmark covers. */
#define ADVISED_SAMPLES 60
/* Any other inconclusive run is told to be this many times as long, which fits in the next step of
 * a container that doubles. */
#define ADVISED_EXTENSION 3
/* A stretch with fewer samples is too easily straight by chance. */
#define MIN_WINDOW 5
/* Longer series are thinned to bound the fit's time, except at the start, where most happens. */
#define MAX_POINTS 65536
#define UNTHINNED_POINTS 1024
/* Starting up frees memory too. Falls in this share of the samples are not a pool's or noise. */
#define STARTUP_SHARE (1.0 / 16)

/* ---- Evidence ---- */

/* A margin, in standard deviations. Noise exceeds it about 3 times in 100,000, and a run makes many
 * tests: several windows, metrics and scenarios. */
#define MARGIN_SIGMAS 4
/* A single test, or one that confirms another, needs only this many. */
#define CLEAR_SIGMAS 3
/* A test that only selects which rule applies needs fewer still. */
#define LIKELY_SIGMAS 2
/* A selection of samples can be straight by chance, so only an exact curve has a smaller margin
 * than this share of its slope. */
#define MIN_MARGIN 0.01
/* A pool has emptied where it is this close to its start, as a share of what it had gained. Samples
 * seldom fall on its very peak or trough. */
#define EMPTIED_SHARE 0.1
/* A leak whose lower bound is under this share of its rate may be a chance alarm, so it does not
 * end a run. */
#define WEAK_LEAK_SHARE (1.0 / 3)
/* A jump that is this many times the size of all others has a cause of its own. */
#define OUTLIER_FACTOR 4
/* A step or a level stands clear of the noise at this many times its size. */
#define NOISE_CLEARANCE 2
/* Gaps, sizes or slopes that differ by less than this share are the same. */
#define SAME_WITHIN 0.05
/* An allocator's rounding and bookkeeping make pages grow up to this much faster than the heap. */
#define ALLOCATOR_OVERHEAD 2
/* Where no rate was fitted, the mean growth of the second half gives it to within this factor. */
#define UNFITTED_RATE_FACTOR 2

/* ---- Filters ---- */

/* The numbers of blocks, by halving. Ten still leave a window in the second half. */
#define MAX_BLOCKS 1280
#define MIN_BLOCKS 10
/* The median of fewer samples hides no spike. */
#define MIN_BLOCK_SAMPLES 3
/* A filtered curve with fewer points may have no falls by chance, and so seem free of noise. */
#define MIN_POINTS_FOR_NOISE 18
/* The best of many filters is good by chance, so a coarser one has to cut the noise, or the slope's
 * margin, to this share. */
#define COARSER_NOISE_SHARE 0.5
#define COARSER_MARGIN_SHARE 0.7
/* A curve has to come back to a trough or a line this often: any two points lie on a line. */
#define MIN_RETURNS 3
/* A pool holds different amounts when it empties. A fall counts from this share of a deep one. */
#define TROUGH_DEPTH_SHARE (1.0 / 3)
/* Troughs with a gap of more than this many mean gaps are dips of noise, not a pool's. */
#define MAX_TROUGH_GAP 1.6
/* An exact line stands for the curve if it has this share of the second half's samples, from and
 * until these points of the run. A shorter one may be a cache that has since filled. */
#define ON_LINE_SHARE 0.2
#define ON_LINE_FROM 0.55
#define ON_LINE_UNTIL 0.85

/* ---- Slopes ---- */

/* Only slow noise can pass for growth, so a regression is on this many averages. */
#define BATCHES 24
/* A fitted line hides correlation: this much over the number of averages. */
#define CORRELATION_BIAS 6
/* Few averages show little correlation: this many standard errors are added to what they show. */
#define CORRELATION_SIGMAS 1.5
/* The one-time jumps that a slope may leave out, and the points it needs for each. More would turn
 * stairs into a level line. */
#define MAX_JUMPS 4
#define POINTS_PER_JUMP 6
/* A fall is a pool's or noise, and not one-time, if another has this share of its depth. */
#define REPEATED_FALL_SHARE 0.5
/* A stretch continues a line if it has this share of its slope. The last quarter, which is shorter
 * and so noisier, needs less. */
#define CONTINUED_SHARE 0.6
#define LAST_QUARTER_SHARE 0.4
/* Noise seldom repeats a value, so a slope that this share of the late samples have exactly is the
 * loss of every iteration. */
#define STEADY_SHARE (1.0 / 3)
/* A slowing curve has straightened out if its last eighth keeps this share of the slope before. */
#define STRAIGHT_SHARE 0.9
/* It tends to a slope if two extrapolations agree to this share of it, and it is more than the
 * second share of the last slope. A smaller one is a cache's approach to zero. */
#define LIMIT_WITHIN 0.1
#define MIN_LIMIT_SHARE 0.02
/* A slope that falls as 1/x to a power above 1 has a finite sum. This leaves room for noise. */
#define CONVERGING_POWER 1.5
/* Growth as x to the power 1.3 gains 4% of slope in the last eighth, and a late onset none. */
#define ACCELERATING_GAIN 1.02

/* ---- Steps ---- */

/* A single drop is not noise if all other falls and rises are under these shares of it. A pool's
 * refill or a spike's rise would be larger. */
#define DROP_OTHER_FALLS 0.1
#define DROP_OTHER_RISES 0.3
/* Noise rises about as far as it falls, and a step has to exceed this many deepest falls. A curve
 * that wanders may fall little by chance, so it also has to exceed OUTLIER_FACTOR usual jumps. */
#define NOISE_PER_FALL 1.5
/* Drivers take up to four one-time steps, at any time. Five are a pattern. */
#define MIN_EVENTS 5
/* Steps only show that they are of one size if they are this many times the noise. */
#define EQUAL_SIZE_CLEARANCE 3
/* A few late steps say little about the size of the others, so only those are left out that are
 * this many times larger. With MIN_EVENTS of them, it is OUTLIER_FACTOR. */
#define LOOSE_OUTLIER_FACTOR 100
/* Steps within this share of the run are one event, such as a subsystem that starts late. */
#define BURST_SHARE 0.02
/* Neither growth nor a pause is believed before it has lasted this share of the run. */
#define MIN_DURATION 0.1
/* Steps are bunched at the start of the run from this many standard deviations, which random losses
 * reach once in 300 runs. With a single late event, LIKELY_SIGMAS is enough. */
#define BUNCHED_SIGMAS 2.7
/* Even growth has its centre at 0.5 of the second half. Before this, it is dying down. */
#define MIN_CENTRE 0.4
/* Growth has died down if the last quarter adds at most this share of what the second did. */
#define FADED_SHARE 0.2
/* The next step is overdue after this many mean gaps. Random losses pause for eight once in 3,000
 * gaps. */
#define OVERDUE_REGULAR_GAPS 2
#define OVERDUE_RANDOM_GAPS 8
/* Losses may come in bursts, so the pause also has to be this many times the longest before. */
#define OVERDUE_LONGEST_GAPS 1.5
/* A few gaps are even by chance, so their variance is mixed with that of this many random ones. */
#define PRIOR_RANDOM_GAPS 4

/* ---- Containers that grow by a factor ---- */

/* Three steps in proportion happen by chance. Where only their times fit, so do five. */
#define MIN_DOUBLINGS 4
#define MIN_TIMED_DOUBLINGS 6
/* Libraries grow by 1.5, 2 or 4. Nearer to 1, stairs would fit too. */
#define MIN_GROWTH_FACTOR 1.3
/* How far a step's size and wait may miss, as a share: allocators round sizes up by a quarter. */
#define DOUBLING_SIZE_WITHIN 0.25
#define DOUBLING_WAIT_WITHIN 0.2
/* A step is the difference of two rounded sizes, and may miss by this factor if it is on time. */
#define TIMED_SIZE_FACTOR 2.1
/* Among more large steps than this, some fit by chance. They then have to fit closely: to this
 * share of the tolerances above. */
#define MAX_LARGE_STEPS 7
#define CLOSE_FIT 0.15
/* A container grows at once: one jump makes up this share of its step. */
#define SUDDEN_SHARE 0.7
/* These two limit the time that the search for containers takes. */
#define MAX_CANDIDATE_STEPS 48
#define MAX_CONTAINERS 4

/* ---- Names of shapes, which change no verdict ---- */

/* More one-time steps than this are a cache filling: a plateau. */
#define MAX_SEPARATE_STEPS 8
/* A level curve in which this share of the samples rise is a sawtooth. In noise, half do. */
#define SAWTOOTH_SHARE (2.0 / 3)
/* Steps fewer than this many samples apart are a line. */
#define MIN_STAIR_SAMPLES 1.5
/* Gaps with less variance than this share of random ones' are stairs. */
#define MAX_STAIR_VARIANCE 0.4
/* A leak that begins before this share of the run began with it. */
#define MIN_ONSET 0.125
/* The spread of a level leaves out this share of the samples on each side, as spikes. */
#define SPIKE_SHARE 0.1

/* ---- When to stop ---- */

/* Checks double from here, and so fall a little after the sizes that caches have: 1,024, 2,000,
 * 4,096. */
#define FIRST_CHECK 75
/* The least iterations, and the most while they take under so many seconds. Growth gets longer than
 * a level curve, to outlast a cache. */
#define LEVEL_LEAST 300
#define LEVEL_MOST 4800
#define LEVEL_SECONDS 2
#define GROWING_LEAST 1200
#define GROWING_MOST 19200
#define GROWING_SECONDS 5
/* A step after this share of the run may be a rare loss. Random ones seldom pause for so long. */
#define RECENT_FROM (1.0 / 16)
/* A doubtful curve goes on until the time limit, unless its samples would take over 100 MB. */
#define LONGEST_RUN 1228800

/* ---- Garbage collectors and clean-ups, in logs ---- */

/* A fall of this share of the level is a tooth. Of a fall, the same share is next to nothing. */
#define LEAST_TOOTH 0.05
/* A fall of this share of the deepest is a collection too; the teeth of one curve differ. */
#define TOOTH_SHARE 0.25
/* A collector's curve rises this many times as often as it falls, or falls that much faster. */
#define LOPSIDED 2
/* Three troughs leave a residual to bound their slope with. Four that rise are seldom chance. */
#define BOUNDING_TROUGHS 3
#define RISING_TROUGHS 4
/* Many troughs are thinned to so many. */
#define TROUGH_BLOCKS 6
/* A bound that adds up to this share of the peak clears nothing. While the peaks still rise, it
 * is the share of the floor. */
#define LARGE_LEAK 0.2
/* A final fall that is this many times deeper than any before it is no collection. */
#define CLEANUP_FACTOR 1.5

#endif
