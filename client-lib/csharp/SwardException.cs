using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sward
{
    /// <summary>A sward_error. Its message names the thing, the cause and the way out.</summary>
    public sealed class SwardException : Exception
    {
        internal const int NativeBytes = 512, MessageOffset = 4;

        public SwardException(Status status, string message, Exception cause = null) : base(message, cause)
        {
            Status = status;
        }

        public Status Status { get; }

        internal static SwardException At(IntPtr error) => error == IntPtr.Zero ? null
            : new SwardException((Status)Marshal.ReadInt32(error), Marshalling.TextAt(error + MessageOffset));

        /// <summary>A long message is cut between two letters.</summary>
        internal byte[] ToNative()
        {
            var error = new byte[NativeBytes];
            BitConverter.GetBytes((int)Status).CopyTo(error, 0);
            byte[] text = Encoding.UTF8.GetBytes(Message);
            int length = Math.Min(text.Length, NativeBytes - MessageOffset - 1);
            while (length < text.Length && (text[length] & 0xc0) == 0x80)
                length--;
            Array.Copy(text, 0, error, MessageOffset, length);
            return error;
        }
    }
}
