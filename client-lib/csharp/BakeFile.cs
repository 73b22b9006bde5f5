using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Sward
{
    /// <summary>One file of a bake, read from a stream of the game's.</summary>
    sealed class BakeFile : IDisposable
    {
        readonly Stream stream;
        readonly byte[] piece = new byte[1 << 16];

        public BakeFile(string name, Stream opened)
        {
            Name = name;
            stream = opened ?? throw new FileNotFoundException("there is no such file");
            if (!stream.CanSeek)
            {
                stream.Dispose();
                throw new IOException("its stream cannot seek; copy it to a MemoryStream");
            }
        }

        public string Name { get; }
        public ulong Size => (ulong)stream.Length;

        public void Read(long offset, IntPtr bytes, int size)
        {
            stream.Position = offset;
            for (int done = 0, more; done < size; done += more)
            {
                more = stream.Read(piece, 0, Math.Min(size - done, piece.Length));
                if (more <= 0)
                    throw new EndOfStreamException("its stream ends short of its length");
                Marshal.Copy(piece, 0, bytes + done, more);
            }
        }

        public void Dispose() => stream.Dispose();
    }
}
