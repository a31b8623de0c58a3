#include "cli/explain/topics.h"

namespace warplint {
namespace {

constexpr WorkedExample copyDouble{
    .code = "double v = in[threadIdx.x];", .architectures = "sm_20 sm_90", .bytes = 8};
constexpr WorkedExample everyOther{
    .code = "float v = in[threadIdx.x * 2];", .architectures = "sm_20 sm_90", .stride = 2};
constexpr WorkedExample linePerLane{
    .code = "float v = in[threadIdx.x * 32];", .architectures = "sm_20 sm_20:cg", .stride = 32};

constexpr std::array topics{
    Topic{"gld_request gst_request requests l1tex__t_requests_pipe_lsu_mem_global_op_ld "
          "l1tex__t_requests_pipe_lsu_mem_global_op_st gld_requests gst_requests",
          "One for each global load or store instruction that a warp executes with an active lane.",
          "", copyDouble,
          "Old profilers counted on one multiprocessor and scaled up. Counts of instructions "
          "executed include those whose lanes were all predicated off. A struct or an unaligned "
          "vector is several instructions."},
    Topic{
        "gld_transactions gst_transactions transactions sectors "
        "l1tex__t_sectors_pipe_lsu_mem_global_op_ld l1tex__t_sectors_pipe_lsu_mem_global_op_st "
        "global_load_transactions global_store_transaction gld_coherent gld_incoherent "
        "gst_coherent gst_incoherent gld_32b gld_64b gld_128b",
        "The transfers that serve the requests, in the generation's unit. 1.0 and 1.1: 1 or 2 for "
        "a half-warp in perfect order, else 16. 1.2 and 1.3: one for each segment that a "
        "half-warp touches. 2.x and 3.x: one for each 128-byte line, of which stores and "
        "uncached loads move only the sectors in use. From 5.0 on: 32-byte sectors.",
        "",
        WorkedExample{.code = "float v = in[threadIdx.x + 1];",
                      .architectures = "sm_10 sm_13 sm_20 sm_90",
                      .first = 1},
        "The unit differs between generations, so figures cannot be compared across them. Old "
        "profilers sampled some multiprocessors: 2,048 or 1,984 for a true 2,000 is their error."},
    Topic{"gld_transactions_per_request gst_transactions_per_request sectors_per_request "
          "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_ld "
          "l1tex__average_t_sectors_per_request_pipe_lsu_mem_global_op_st",
          "transactions / requests. The ideal depends on the word: on 2.x it is 1 for float, 2 for "
          "double and 4 for float4; from 7.0 on it is 4, 8 and 16.",
          "", copyDouble,
          "A kernel's figure averages all its accesses, and broadcasts and partial warps pull it "
          "down. Sampled counters give values such as 2.112 for a true 2. On 6.x, users saw nvprof "
          "print 16 for a perfect float load, where the rules give 4."},
    Topic{"gld_efficiency gst_efficiency efficiency "
          "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld "
          "smsp__sass_average_data_bytes_per_sector_mem_global_op_st",
          "100 * bytes requested / bytes moved. Each lane's bytes count, so lanes that share bytes "
          "pass 100%. The profilers of 1.x gave requests / transactions instead, by half-warps, "
          "which lies between 1/16 and 1.",
          "", everyOther,
          "Besides broadcasts, a figure above 100% comes from local-memory traffic that is counted "
          "in, from metrics estimated on part of the chip, or from a 32-bit counter that wrapped. "
          "Nsight Compute counts distinct bytes, and stops at 100%."},
    Topic{"l1_transactions lines l1_global_load_hit l1_global_load_miss "
          "smsp__sass_l1tex_tags_mem_global l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_hit "
          "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss",
          "The 128-byte lines that the requests touch. On 2.x and 3.x they are counted for each "
          "half-warp of 8-byte words, and each quarter-warp of 16-byte words. For loads, this is "
          "l1_global_load_hit + l1_global_load_miss.",
          "", copyDouble,
          "Hits and misses depend on timing, so warplint predicts only their sum. Today's lookup "
          "counters are in sectors. Loads that bypass L1 count in neither."},
    Topic{
        "l1_above_ideal_transactions above_ideal ideal_lines ideal_transactions",
        "L1 transactions, minus those needed if each active lane took the aligned, sequential word "
        "of its lane number. The worst for 4-byte words is 31. Where a broadcast of wide words "
        "takes one line, it is negative.",
        "",
        WorkedExample{
            .code = "float v = in[threadIdx.x * 32];", .architectures = "sm_20", .stride = 32},
        "Nsight Compute has no such figure; its excessive sectors are never negative. 0 above "
        "ideal does not mean that every byte is used: see l1_transfer_overhead."},
    Topic{"l1_transfer_overhead transfer_overhead",
          "128 * L1 transactions / bytes requested, repeats counted. 1 is perfect, and a broadcast "
          "is below 1.",
          "",
          WorkedExample{.code = "bytes[threadIdx.x] = 0;",
                        .architectures = "sm_20",
                        .op = Op::Store,
                        .bytes = 1},
          "Some give the excess instead of the ratio: 3 for an overhead of 4. Narrow words have an "
          "overhead even in their one ideal transaction."},
    Topic{"l2_transfer_overhead bytes_moved",
          "Bytes moved between L1 and L2 / bytes requested, if every load misses in L1.", "",
          linePerLane, "Loads that hit in L1 move nothing, so a profiler may show less."},
    Topic{"global_replays global_replays_per_request replays global_replay_overhead "
          "global_cache_replay_overhead inst_replay_overhead",
          "L1 transactions - requests: on 2.x and 3.x, an instruction is issued again for each "
          "further line. The profilers' replay overhead is replays / all instructions issued or "
          "executed, which a count of accesses cannot tell; warplint divides by requests.",
          "", linePerLane,
          "An overhead is replays per instruction, not a share, so 216.9% is possible: about two "
          "replays each. Cache replays also count misses. From 5.0 on, the memory pipeline repeats "
          "requests by itself, and no replay is counted."},
    Topic{"l2_read_requests l2_write_requests l2_read_transactions l2_write_transactions "
          "lts__t_sectors_op_read lts__t_sectors_op_write lts__t_sectors_srcunit_tex_op_read "
          "lts__t_sectors_srcunit_tex_op_write",
          "Bytes moved / 32, if every load misses in L1. A 128-byte line is four of them.", "",
          linePerLane,
          "Hits in L1 lower it. L2's totals also hold local memory, textures, instruction and "
          "constant fetches, traffic between its partitions, and some hundreds of sectors for the "
          "launch itself. `warplint verify` breaks them down."},
    Topic{"l2_read_misses l2_write_misses lts__t_sectors_op_read_lookup_miss",
          "The 32-byte units that L2 had to fetch. That depends on what the cache holds, so it is "
          "measured, not predicted.",
          "A kernel that reads 4 MiB through a texture, and has no load, misses 131,072 times or "
          "more.",
          std::nullopt,
          "Misses can exceed requests, because the old request counter saw only L1: textures, "
          "instructions, constants, a display and other contexts miss too. Old profilers also "
          "sampled some multiprocessors and some memory controllers."},
    Topic{
        "dram_reads dram_writes dram_read_transactions dram_write_transactions dram__sectors_read "
        "dram__sectors_write dram__sectors_op_read dram__sectors_op_write",
        "The 32-byte units moved between L2 and DRAM. They are measured, not predicted.",
        "Copying 32,000 floats with cold caches reads 4,000 sectors, plus about a hundred for the "
        "launch.",
        std::nullopt,
        "Data that an earlier kernel left in L2 is not read, and stores are written back late. "
        "Nsight Compute empties the caches before each pass by default."},
    Topic{
        "ideal_sectors excessive_sectors smsp__sass_sectors_mem_global_ideal "
        "smsp__sass_sectors_mem_global memory_l2_theoretical_sectors_global "
        "memory_l2_theoretical_sectors_global_ideal",
        "min(sectors, ceil(active lanes * bytes / 32)) for each request. Excessive sectors are "
        "those above it.",
        "", WorkedExample{.code = "float v = in[threadIdx.x * 2];", .stride = 2},
        "This is Nsight Compute's ideal. It counts lanes, not distinct bytes, so lanes that repeat "
        "four words in four sectors are ideal to it."},
    Topic{
        "wavefronts ideal_wavefronts shared_load_transactions shared_store_transactions "
        "shared_load_transactions_per_request shared_store_transactions_per_request "
        "shared_replay_overhead shared_efficiency l1_shared_bank_conflict warp_serialize "
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld "
        "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st "
        "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld "
        "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st",
        "Passes through shared memory: the most distinct words in any one bank, for each group of "
        "lanes that is served together. Ideal is min(wavefronts, ceil(active lanes * bytes / "
        "128)). Conflicts and replays are the wavefronts above it.",
        "",
        WorkedExample{.code = "v = shared[threadIdx.x * 2];", .space = Space::Shared, .stride = 2},
        "The hardware also counts collisions with other traffic through L1. Per-instruction "
        "figures come from patched code, and differ from the hardware for some wide loads."},
    Topic{"local_sectors local_load_transactions local_store_transactions local_memory_overhead "
          "l1tex__t_sectors_pipe_lsu_mem_local_op_ld l1tex__t_sectors_pipe_lsu_mem_local_op_st",
          "Local memory interleaves 4-byte words across lanes, so eight neighbouring lanes share a "
          "sector where their offsets are equal.",
          "", WorkedExample{.code = "v = table[k];", .space = Space::Local, .stride = 0},
          "Register spills and the stacks of calls are counted in."},
};

} // namespace

std::span<const Topic> metricTopics() { return topics; }

} // namespace warplint
