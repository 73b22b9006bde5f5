// Texts and arrays on their way to and from C, without unsafe code.
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sward
{
    /// <summary>Holds an array or a boxed struct still. The address of null is 0.</summary>
    struct Pin : IDisposable
    {
        GCHandle handle;

        public Pin(object held) { handle = GCHandle.Alloc(held, GCHandleType.Pinned); }

        public IntPtr Address => handle.Target == null ? IntPtr.Zero : handle.AddrOfPinnedObject();

        public void Dispose() => handle.Free();
    }

    static class Marshalling
    {
        public static uint SizeOf<T>() => (uint)Marshal.SizeOf<T>();

        public static UIntPtr LengthOf(Array array, string name) =>
            (UIntPtr)(array ?? throw new ArgumentNullException(name)).Length;

        public static byte[] Utf8(string text, string name)
        {
            if ((text ?? throw new ArgumentNullException(name)).IndexOf('\0') >= 0)
                throw new ArgumentException("it has a NUL in it", name);
            return Encoding.UTF8.GetBytes(text + "\0");
        }

        public static string TextAt(IntPtr address)
        {
            if (address == IntPtr.Zero)
                return null;
            int length = 0;
            while (Marshal.ReadByte(address, length) != 0)
                length++;
            return Encoding.UTF8.GetString(BytesAt(address, length));
        }

        public static byte[] BytesAt(IntPtr address, long size)
        {
            var bytes = new byte[size];
            if (size > 0)
                Marshal.Copy(address, bytes, 0, bytes.Length);
            return bytes;
        }

        public static T[] ArrayAt<T>(IntPtr address, uint count) where T : struct
        {
            var items = new T[count];
            byte[] bytes = BytesAt(address, (long)count * SizeOf<T>());
            using (var pin = new Pin(items))
                Marshal.Copy(bytes, 0, pin.Address, bytes.Length);
            return items;
        }

        /// <summary>C cannot see where an array ends.</summary>
        public static void NeedRoom(Array array, long count, string name)
        {
            if ((long)LengthOf(array, name) < count)
                throw new ArgumentException($"it has {array.Length} items, and needs {count}", name);
        }

        public static void NeedSamples(Array samples, TexelRect texels, TexelGrid grid)
        {
            long size = Buffer.ByteLength(samples ?? throw new ArgumentNullException(nameof(samples)));
            if (size / grid.SampleBytes < texels.Area)
                throw new ArgumentException($"it has {size} bytes, and needs {texels.Area} samples of {grid.Type}",
                                            nameof(samples));
        }
    }
}
