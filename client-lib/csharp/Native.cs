// The functions of libsward-runtime, by their own names. An error is the 512 bytes of a sward_error.
using System;
using System.Runtime.InteropServices;
using static System.Runtime.InteropServices.CallingConvention;

namespace Sward
{
    static class Native
    {
        const string Library = "sward-runtime";

        // --- sward/replica.h ---

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_create(ref NativeReplicaOptions options, out IntPtr replica,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_replica_destroy(IntPtr replica);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr sward_replica_scene(IntPtr replica);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_replica_get_state(IntPtr replica, ref ReplicaState state);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_subscribe(IntPtr replica, ref View view, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_begin_stroke(IntPtr replica, uint surface, ref Brush brush,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_add_points(IntPtr replica, StrokePoint[] points, UIntPtr count,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_lift_stroke(IntPtr replica, uint surface, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_end_stroke(IntPtr replica, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_paint(IntPtr replica, uint surface, ref Brush brush,
            StrokePoint[] points, UIntPtr count, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_write_texels(IntPtr replica, uint surface, Channel channel,
            TexelRect texels, IntPtr samples, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_request(IntPtr replica, byte[] command, byte[] arguments,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_upload(IntPtr replica, byte[] bytes, UIntPtr size,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr sward_replica_take_outgoing(IntPtr replica, out UIntPtr size);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_receive(IntPtr replica, byte[] bytes, UIntPtr size,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_replica_disconnected(IntPtr replica, byte[] cause, [Out] byte[] error);

        // --- sward/runtime.h ---

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_open(ref NativeRuntimeOptions options, out IntPtr runtime,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_runtime_close(IntPtr runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr sward_runtime_scene(IntPtr runtime);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_runtime_get_state(IntPtr runtime, ref RuntimeState state);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_load(IntPtr runtime, ref Area area, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_stream(IntPtr runtime, ref Area area, IntPtr roomFor, IntPtr user,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_paint(IntPtr runtime, uint sector, ref Brush brush,
            StrokePoint[] points, UIntPtr count, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_save_mask(IntPtr runtime, out IntPtr bytes, out UIntPtr size,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_restore_mask(IntPtr runtime, byte[] bytes, UIntPtr size,
            out uint skipped, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_lay(IntPtr runtime, ref Footprint footprint, out ulong id,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_runtime_lift(IntPtr runtime, ulong id, [Out] byte[] error);

        // --- sward/scene.h ---

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint sward_scene_id(IntPtr scene, Kind kind, UIntPtr index);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_find(IntPtr scene, Kind kind, byte[] name, out uint id,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern IntPtr sward_scene_name(IntPtr scene, Kind kind, uint id);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern int sward_scene_setting(IntPtr scene, Kind kind, uint id, byte[] name,
            [Out] double[] numbers);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_bounds(IntPtr scene, uint surface, out Double3 low, out Double3 high);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_chunk_bounds(IntPtr scene, uint surface, uint chunk, out Double3 low,
            out Double3 high);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_grid(IntPtr scene, uint surface, Channel channel, out TexelGrid grid);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_texels(IntPtr scene, uint surface, Channel channel,
            TexelRect texels, IntPtr samples, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_heights(IntPtr scene, uint surface, TexelRect samples,
            [Out] float[] metres, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_ground(IntPtr scene, uint surface, double x, double z, out double y);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern uint sward_scene_preset_at(IntPtr scene, uint surface, double x, double z);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_blades(IntPtr scene, uint surface, uint chunk, uint species,
            uint first, uint count, [Out] Blade[] records, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern ulong sward_scene_blade_count(IntPtr scene);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_scene_content(IntPtr scene, uint surface, [Out] byte[] digits);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_scene_replay(IntPtr scene, IntPtr onEvent, IntPtr user);

        // --- sward/sector.h ---

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_is_sector(IntPtr scene, uint surface);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_mesh(IntPtr scene, uint id, ref SectorMesh mesh);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_mesh(IntPtr scene, uint id, [Out] MeshVertex[] vertices,
            [Out] uint[] indices, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_image(IntPtr scene, uint mesh, uint image, out TexelGrid grid,
            [Out] byte[] texels, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern double sward_scene_enrichment(IntPtr scene, uint sector, ref Double3 centre,
            double radiusM);

        [DllImport(Library, CallingConvention = Cdecl)]
        [return: MarshalAs(UnmanagedType.U1)]
        internal static extern bool sward_scene_cast(IntPtr scene, uint sector, ref Double3 from, ref Double3 direction,
            double reachM, ref Hit hit);

        // --- sward/instances.h ---

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_scene_read_instances(IntPtr scene, uint surface, uint chunk, uint species,
            uint first, uint count, [Out] Instance[] instances, [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status sward_model_create(IntPtr scene, uint species, uint coarseness, out IntPtr model,
            [Out] byte[] error);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern void sward_model_destroy(IntPtr model);
    }
}
