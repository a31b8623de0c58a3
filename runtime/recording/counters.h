#pragma once

#include <array>

namespace warplint {

/// A hardware counter that recordings hold.
struct CounterInfo {
  /// Its name in a recording. Entries of one name are summed.
  const char *name;
  /// NVIDIA's name, without ".sum". One that the chip lacks is left out of the recording.
  const char *metric;
};

inline constexpr std::array hardwareCounters{
    CounterInfo{"global_load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld"},
    CounterInfo{"global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld"},
    CounterInfo{"global_load_misses", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld_lookup_miss"},
    CounterInfo{"global_store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st"},
    CounterInfo{"global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st"},
    CounterInfo{"global_atomic_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_atom"},
    CounterInfo{"global_atomic_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_red"},
    CounterInfo{"global_atomic_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_atom"},
    CounterInfo{"global_atomic_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_red"},
    CounterInfo{"local_load_requests", "l1tex__t_requests_pipe_lsu_mem_local_op_ld"},
    CounterInfo{"local_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld"},
    CounterInfo{"local_load_misses", "l1tex__t_sectors_pipe_lsu_mem_local_op_ld_lookup_miss"},
    CounterInfo{"local_store_requests", "l1tex__t_requests_pipe_lsu_mem_local_op_st"},
    CounterInfo{"local_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_local_op_st"},
    CounterInfo{"shared_load_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld"},
    CounterInfo{"shared_store_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st"},
    CounterInfo{"shared_atomic_wavefronts", "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom"},
    CounterInfo{"texture_sectors", "l1tex__t_sectors_pipe_tex"},
    CounterInfo{"texture_misses", "l1tex__t_sectors_pipe_tex_lookup_miss"},
    CounterInfo{"constant_requests", "idc__requests"},
    CounterInfo{"l2_read_sectors", "lts__t_sectors_op_read"},
    CounterInfo{"l2_read_misses", "lts__t_sectors_op_read_lookup_miss"},
    CounterInfo{"l2_read_sectors_from_l1", "lts__t_sectors_srcunit_tex_op_read"},
    CounterInfo{"l2_read_sectors_from_constant_cache", "lts__t_sectors_srcunit_gcc_op_read"},
    CounterInfo{"l2_read_sectors_from_l2", "lts__t_sectors_srcunit_ltcfabric_op_read"},
    CounterInfo{"l2_write_sectors", "lts__t_sectors_op_write"},
    CounterInfo{"l2_write_sectors_from_l1", "lts__t_sectors_srcunit_tex_op_write"},
    CounterInfo{"l2_write_sectors_from_l2", "lts__t_sectors_srcunit_ltcfabric_op_write"},
    CounterInfo{"dram_read_sectors", "dram__sectors_read"},
    CounterInfo{"dram_read_sectors", "dram__sectors_op_read"},
    CounterInfo{"dram_write_sectors", "dram__sectors_write"},
    CounterInfo{"dram_write_sectors", "dram__sectors_op_write"},
    CounterInfo{"nanoseconds", "gpu__time_duration"},
};

/// Together they count every sector that passes through L1.
inline constexpr std::array l1SectorCounters{"global_load_sectors",   "global_store_sectors",
                                             "global_atomic_sectors", "local_load_sectors",
                                             "local_store_sectors",   "texture_sectors"};

} // namespace warplint
